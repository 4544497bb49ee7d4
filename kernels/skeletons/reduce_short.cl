/* Folds down a few rows of `results` columns, on either kind of device. It takes them in order from the
 * neutral item, as a short reduction that is written out inside another kernel does, and so gives the same
 * bits. */

#define START(f, fold) totals.f[k] = neutral##fold();

SKELETON void reduce(KERNEL_PARAMETERS, long results, long length) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex first = get_global_id(0) * RUN_WIDTH;
    if (first >= results) return;
    const int count = RUN_WIDTH == 1 ? 1 : min((long)RUN_WIDTH, results - first);
    ElementRun totals, run;
    FOR_RUN (k, count) {
        FOLDS(START)
    }
#pragma unroll 1
    for (int row = 0; row < length; row++) {
        take_run(&o, row * (FlatIndex)results + first, count, &run);
        FOR_RUN (k, count) put_items(&totals, k, combine_items(items_at(&totals, k), items_at(&run, k)));
    }
    deliver_results(&o, first, count, &totals);
}
