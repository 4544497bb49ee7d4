/* Reports an entry of a sparse matrix's row_starts, by its place from 1, that is out of order. */
void NAME(global Fault *fault, uchar is_wrong, long place, long last) {
    if (is_wrong) report_fault(fault, FAULT_ROW_STARTS, place, last);
}
