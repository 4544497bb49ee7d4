/* Reports a bad value of the parameter whose name is the bytes of `name`. */
void NAME(global Fault *fault, uchar is_allowed, long name) {
    if (!is_allowed) report_fault(fault, FAULT_PARAMETER, name, 0);
}
