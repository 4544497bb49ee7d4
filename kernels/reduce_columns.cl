/* Folds down columns, on either kind of device. RUN_UNROLL rows are folded before they join the totals. */

#if TUNED_FOR_CPU
#define FOR_BATCH(u, count) _Pragma("unroll 1") for (int u = 0; u < (count); u++)
#else
#define FOR_BATCH FOR_UNROLLED
#endif

SKELETON void reduce(KERNEL_PARAMETERS, global void *results, long finished, long slabs, long size, long span,
                     long part, long parts) {
    const KernelOperands o = KERNEL_OPERANDS;
    ColumnShare share;
    if (!find_column_share(slabs, size, span, part, parts, &share)) return;
    const int count = share.count;
    FoldTotal totals[RUN_WIDTH];
    FOR_RUN (k, count) totals[k] = empty_total();

    ElementRun run;
    FlatIndex row = 0;
    for (; row + RUN_UNROLL <= share.rows; row += RUN_UNROLL) {
        Item batch[RUN_WIDTH];
        FOR_RUN (k, count) batch[k] = neutral();
        FOR_BATCH (u, RUN_UNROLL) {
            produce_run(&o, share.position + (row + u) * (FlatIndex)span, count, &run);
            FOR_RUN (k, count) batch[k] = combine(batch[k], run.items[k]);
        }
        FOR_RUN (k, count) totals[k] = add_to_total(totals[k], batch[k]);
    }
#pragma unroll 1
    for (; row < share.rows + (share.rest > 0); row++) {
        const int columns = TUNED_FOR_CPU && row == share.rows ? share.rest : count;
        produce_run(&o, share.position + row * (FlatIndex)span, columns, &run);
        FOR_RUN (k, columns) totals[k] = add_to_total(totals[k], run.items[k]);
    }
    const FlatIndex place = share.slot * (FlatIndex)span + share.column;
    FOR_RUN (k, count) deliver_item(results, finished, place + k, value_of_total(totals[k]));
}
