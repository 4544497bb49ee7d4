/* Folds each of `rows` stretches of `length` neighbours on a CPU. A row is cut into `parts` of `part`
 * elements, and an item takes `batch` of those. Short rows share one run; a long one takes many. */

#define FOLD_STRETCH(f, fold) all.f = fold_items##fold(run.f + j * each, each);

SKELETON void reduce(KERNEL_PARAMETERS, long rows, long length, long part, long parts, long batch) {
    const KernelOperands o = KERNEL_OPERANDS;
    const long first = get_global_id(0) * batch, last = min(rows * parts, first + batch);
    const int together = parts == 1 && 2 * length <= RUN_WIDTH ? RUN_WIDTH / length : 1;
    for (long slot = first; slot < last; slot += together) {
        const int slots = min((long)together, last - slot);
        const FlatIndex skipped = slot % parts * part, begin = slot / parts * length + skipped;
        const FlatIndex end = begin + slots * min(part, length - skipped);
        Totals totals = empty_totals();
        ElementRun run;
        for (FlatIndex position = begin; position < end; position += RUN_WIDTH) {
            const int count = min((FlatIndex)RUN_WIDTH, end - position), each = count / slots;
            take_run(&o, position, count, &run);
            for (int j = 0; j < slots; j++) {
                Items all;
                FOLDS(FOLD_STRETCH)
                if (together == 1) totals = add_to_totals(totals, all);
                put_items(&run, j, all);
            }
        }
        if (together == 1) put_items(&run, 0, value_of_totals(totals));
        deliver_results(&o, slot, slots, &run);
    }
}
