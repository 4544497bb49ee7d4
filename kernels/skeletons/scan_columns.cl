/* Scans down columns, on either kind of device. `carries` holds the running fold at the end of each part. */

RUN_INLINE void scan_across(FoldTotal *totals, int count, ElementRun *run) {
    FOR_RUN (k, count) {
        run->previous[k] = value_of_total(totals[k]);
        totals[k] = add_to_total(totals[k], run->items[k]);
        run->items[k] = value_of_total(totals[k]);
    }
}

SKELETON void scan(KERNEL_PARAMETERS, global const Item *carries, long slabs, long size, long span, long part,
                   long parts) {
    const KernelOperands o = KERNEL_OPERANDS;
    ColumnShare share;
    if (!find_column_share(slabs, size, span, part, parts, &share)) return;
    const int count = share.count;
    const FlatIndex step = span, carried = (share.slot - 1) * step + share.column;
    FoldTotal totals[RUN_WIDTH];
    FOR_RUN (k, count) totals[k] = empty_total();
    if (share.part > 0)
        FOR_RUN (k, count) totals[k] = add_to_total(totals[k], carries[carried + k]);

    ElementRun runs[RUN_UNROLL];
    FlatIndex row = 0;
    for (; RUN_UNROLL > 1 && row + RUN_UNROLL <= share.rows; row += RUN_UNROLL) {
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(&o, share.position + (row + u) * step, count, &runs[u]);
        FOR_UNROLLED (u, RUN_UNROLL) {
            scan_across(totals, count, &runs[u]);
            consume_run(&o, share.position + (row + u) * step, count, &runs[u]);
        }
    }
#pragma unroll 1
    for (; row < share.rows; row++) {
        produce_run(&o, share.position + row * step, count, runs);
        scan_across(totals, count, runs);
        consume_run(&o, share.position + row * step, count, runs);
    }
}
