/* Reports a matrix, by its place from 1 in a stack, whose `info` is not 0: see lua/clua/linalg/failures.lua.
 * Holes: CAUSE, the fault that a positive one stands for. */
void NAME(global Fault *fault, int info, long place, long count) {
    if (info) report_fault(fault, info < 0 ? FAULT_NOT_FINITE : CAUSE, place, count);
}
