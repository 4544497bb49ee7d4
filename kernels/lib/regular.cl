/* Reports a matrix, by its place from 1 in a batch, that has a zero pivot. */
void NAME(global Fault *fault, uchar is_zero, long place, long count) {
    if (is_zero) report_fault(fault, FAULT_SINGULAR, place, count);
}
