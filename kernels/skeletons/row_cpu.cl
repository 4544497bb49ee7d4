/* Row kernels on a CPU. An item takes `batch` of the `rows`, and goes through each once for each fold and
 * once for the outputs, while it is in the cache. */

#define FOR_ROW(slot, count) \
    for (FlatIndex slot = 0, count; (count = min((long)RUN_WIDTH, length - slot)) > 0; slot += RUN_WIDTH)

#define REDUCE_ROW(f, fold)                                                    \
    {                                                                          \
        FoldTotal##fold total = empty_total##fold();                           \
        FOR_ROW (slot, count) {                                                \
            produce_##f(&o, begin + slot, count, &run, &row, slot);            \
            total = add_to_total##fold(total, fold_items##fold(run.f, count)); \
        }                                                                      \
        run.f[0] = row.f = value_of_total##fold(total);                        \
    }

/* Each run starts a fresh chain, so that small items are not lost beside a large total. */
#define SCAN_ROW(f, fold, exclusive)                                \
    {                                                               \
        FoldTotal##fold total = empty_total##fold();                \
        Item##fold last = neutral##fold();                          \
        FOR_ROW (slot, count) {                                     \
            produce_##f(&o, begin + slot, count, &run, &row, slot); \
            const Item##fold carried = value_of_total##fold(total); \
            Item##fold chain = neutral##fold();                     \
            FOR_RUN (k, count) {                                    \
                const Item##fold before = last;                     \
                chain = combine##fold(chain, run.f[k]);             \
                last = combine##fold(carried, chain);               \
                row.f[slot + k] = exclusive ? before : last;        \
            }                                                       \
            total = add_to_total##fold(total, chain);               \
        }                                                           \
    }

SKELETON void rows(KERNEL_PARAMETERS, long row_count, long length, long batch) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex first = get_global_id(0) * batch, last_row = min(row_count, first + batch);
    for (FlatIndex number = first; number < last_row; number++) {
        const FlatIndex begin = number * length;
        RowState row;
        ElementRun run;
        ROW_STEPS
        FOR_ROW (slot, count) {
            produce_run(&o, begin + slot, count, &run, &row, slot);
            consume_run(&o, begin + slot, count, &run);
        }
        finish_run(&o, number, 1, &run);
        deliver_run(&o, number, 1, &run);
    }
}
