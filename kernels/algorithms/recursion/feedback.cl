/* An all-pole filter of too high an order to be a scan, in place: y[t] = x[t] - a[1] y[t - 1] - ... It comes
 * after number.cl.
 *
 * A group takes one row, GROUP samples at a time. Its items first take away what all earlier samples feed
 * back, side by side, and then settle their own in turn.
 *
 * Holes: GROUP. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
feed_back(global Number *rows, global const Number *restrict a, long order, long length) {
    local Number settled[GROUP];
    global Number *row = rows + get_group_id(0) * length;
    int item = get_local_id(0);
    for (long first = 0; first < length; first += GROUP) {
        long at = min(first + item, length - 1);
        Number sum = first + item < length ? row[at] : 0;
        for (long lag = min(order, at); lag > item; lag--) sum -= TIMES(a[lag], row[at - lag]);
        for (int turn = 0; turn < GROUP; turn++) {
            if (item == turn) settled[turn] = sum;
            barrier(CLK_LOCAL_MEM_FENCE);
            if (item > turn && item - turn <= order) sum -= TIMES(a[item - turn], settled[turn]);
        }
        if (first + item < length) row[at] = sum;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    }
}
