/* The bin of a value for `bincount`. One that has none is reported. */
int NAME(global Fault *fault, long value, long bins) {
    if ((ulong)value < (ulong)bins) return value;
    report_fault(fault, FAULT_BIN, value, bins);
    return -1;
}
