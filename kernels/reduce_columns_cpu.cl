/* Folds down columns on a CPU. Up to RUN_UNROLL rows are folded in a batch before they join the totals, which
 * so few rows do without. */

SKELETON void reduce(KERNEL_PARAMETERS, global void *results, long finished, long slabs, long size, long span,
                     long part, long parts) {
    const KernelOperands o = KERNEL_OPERANDS;
    ColumnShare share;
    if (!find_column_share(slabs, size, span, part, parts, &share)) return;
    const int count = share.count;
    const FlatIndex rows = share.rows + (share.rest > 0);
    const bool has_totals = rows > RUN_UNROLL;
    FoldTotal totals[RUN_WIDTH];
    Item batch[RUN_WIDTH];
    FOR_RUN (k, has_totals ? count : 0) totals[k] = empty_total();
    FOR_RUN (k, count) batch[k] = neutral();

    for (FlatIndex row = 0; row < rows; row++) {
        const int columns = row < share.rows ? count : share.rest;
        ElementRun run;
        produce_run(&o, share.position + row * span, columns, &run);
        FOR_RUN (k, columns) batch[k] = combine(batch[k], run.items[k]);
        if (!has_totals || ((row + 1) % RUN_UNROLL && row + 1 < rows)) continue;
        FOR_RUN (k, count) totals[k] = add_to_total(totals[k], batch[k]), batch[k] = neutral();
    }
    FOR_RUN (k, has_totals ? count : 0) batch[k] = value_of_total(totals[k]);
    deliver_items(results, finished, share.slot * span + share.column, batch, count);
}
