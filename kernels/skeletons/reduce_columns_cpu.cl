/* Folds down columns on a CPU. Up to RUN_UNROLL rows are folded in a batch before they join the totals, which
 * so few rows do without. */

SKELETON void reduce(KERNEL_PARAMETERS, long slabs, long size, long span, long part, long parts) {
    const KernelOperands o = KERNEL_OPERANDS;
    ColumnShare share;
    if (!find_column_share(slabs, size, span, part, parts, &share)) return;
    const int count = share.count;
    const FlatIndex rows = share.rows + (share.rest > 0);
    const bool has_totals = rows > RUN_UNROLL;
    const Items nothing = value_of_totals(empty_totals());
    Totals totals[RUN_WIDTH];
    ElementRun batch, run;
    FOR_RUN (k, has_totals ? count : 0) totals[k] = empty_totals();
    FOR_RUN (k, count) put_items(&batch, k, nothing);

    for (FlatIndex row = 0; row < rows; row++) {
        const int columns = row < share.rows ? count : share.rest;
        take_run(&o, share.position + row * span, columns, &run);
        FOR_RUN (k, columns) put_items(&batch, k, combine_items(items_at(&batch, k), items_at(&run, k)));
        if (!has_totals || ((row + 1) % RUN_UNROLL && row + 1 < rows)) continue;
        FOR_RUN (k, count)
            totals[k] = add_to_totals(totals[k], items_at(&batch, k)), put_items(&batch, k, nothing);
    }
    FOR_RUN (k, has_totals ? count : 0) put_items(&batch, k, value_of_totals(totals[k]));
    deliver_results(&o, share.slot * span + share.column, count, &batch);
}
