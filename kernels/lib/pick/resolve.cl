/* The position from 0 that an index names along an axis. One out of range is reported, and gives `length`. */
long pick_resolve(global Fault *fault, long index, long length) {
    long position = index + (index < 0 ? length : -1);
    if ((ulong)position < (ulong)length) return position;
    report_fault(fault, FAULT_INDEX, index, length);
    return length;
}
