/* Folds down columns on a GPU. RUN_UNROLL rows are loaded together, and folded before they join the totals.
 */

SKELETON void reduce(KERNEL_PARAMETERS, global void *results, long finished, long slabs, long size, long span,
                     long part, long parts) {
    const KernelOperands o = KERNEL_OPERANDS;
    ColumnShare share;
    if (!find_column_share(slabs, size, span, part, parts, &share)) return;
    FoldTotal totals[RUN_WIDTH];
    FOR_UNROLLED (k, RUN_WIDTH) totals[k] = empty_total();

    const FlatIndex step = span;
    ElementRun runs[RUN_UNROLL];
    FlatIndex row = 0;
    for (; row + RUN_UNROLL <= share.rows; row += RUN_UNROLL) {
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(&o, share.position + (row + u) * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (k, RUN_WIDTH) {
            Item item = runs[0].items[k];
            FOR_UNROLLED (u, RUN_UNROLL - 1) item = combine(item, runs[u + 1].items[k]);
            totals[k] = add_to_total(totals[k], item);
        }
    }
#pragma unroll 1
    for (; row < share.rows; row++) {
        produce_run(&o, share.position + row * step, RUN_WIDTH, runs);
        FOR_UNROLLED (k, RUN_WIDTH) totals[k] = add_to_total(totals[k], runs[0].items[k]);
    }
    const FlatIndex place = share.slot * step + share.column;
    FOR_UNROLLED (k, RUN_WIDTH) deliver_item(results, finished, place + k, value_of_total(totals[k]));
}
