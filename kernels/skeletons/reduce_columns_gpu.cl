/* Folds down columns on a GPU. RUN_UNROLL rows are loaded together, and folded before they join the totals.
 */

SKELETON void reduce(KERNEL_PARAMETERS, long slabs, long size, long span, long part, long parts) {
    const KernelOperands o = KERNEL_OPERANDS;
    ColumnShare share;
    if (!find_column_share(slabs, size, span, part, parts, &share)) return;
    Totals totals[RUN_WIDTH];
    FOR_UNROLLED (k, RUN_WIDTH) totals[k] = empty_totals();

    const FlatIndex step = span;
    ElementRun runs[RUN_UNROLL];
    FlatIndex row = 0;
    for (; row + RUN_UNROLL <= share.rows; row += RUN_UNROLL) {
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(&o, share.position + (row + u) * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (u, RUN_UNROLL) consume_run(&o, share.position + (row + u) * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (k, RUN_WIDTH) {
            Items all = items_at(&runs[0], k);
            FOR_UNROLLED (u, RUN_UNROLL - 1) all = combine_items(all, items_at(&runs[u + 1], k));
            totals[k] = add_to_totals(totals[k], all);
        }
    }
#pragma unroll 1
    for (; row < share.rows; row++) {
        take_run(&o, share.position + row * step, RUN_WIDTH, runs);
        FOR_UNROLLED (k, RUN_WIDTH) totals[k] = add_to_totals(totals[k], items_at(runs, k));
    }
    FOR_UNROLLED (k, RUN_WIDTH) {
        put_items(runs, 0, value_of_totals(totals[k]));
        deliver_results(&o, share.slot * step + share.column + k, 1, runs);
    }
}
