/* Folds each of `rows` stretches of `length` neighbours on a CPU. A row is cut into `parts` of `part`
 * elements, and an item takes `batch` of those. */

/* Overwrites the items, of which there is at least one. Halving vectorises, and keeps sums accurate. */
RUN_INLINE Item fold_items(Item *items, int count) {
    while (FOLD_COMMUTES && count >= 16) {
        const int pairs = count / 2;
        count -= pairs;
        FOR_RUN (k, pairs) items[k] = combine(items[k], (items + count)[k]);
    }
    Item item = items[0];
#pragma unroll 1
    for (int k = 1; k < count; k++) item = combine(item, items[k]);
    return item;
}

SKELETON void reduce(KERNEL_PARAMETERS, global void *results, long finished, long rows, long length,
                     long part, long parts, long batch) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex first = get_global_id(0) * batch, last = min(rows * parts, first + batch);
    const int together = length > 0 && 2 * length <= RUN_WIDTH ? RUN_WIDTH / length : 1;
    for (FlatIndex slot = first; slot < last; slot += together) {
        /* Short rows share one run; a long one takes many. */
        const int slots = min((FlatIndex)together, last - slot);
        const FlatIndex skipped = slot % (FlatIndex)parts * part,
                        begin = slot / (FlatIndex)parts * length + skipped;
        const FlatIndex end = begin + slots * min(part, length - skipped);
        FoldTotal total = empty_total();
        ElementRun run;
        for (FlatIndex position = begin; position < end; position += RUN_WIDTH) {
            const int count = min((FlatIndex)RUN_WIDTH, end - position);
            produce_run(&o, position, count, &run);
            if (together == 1) total = add_to_total(total, fold_items(run.items, count));
        }
        if (together == 1) {
            deliver_item(results, finished, slot, value_of_total(total));
        } else if (length < 16) {
            Item folded[RUN_WIDTH / 2 + 1];
            FOR_RUN (j, slots) folded[j] = run.items[j * length];
            for (int k = 1; k < length; k++)
                FOR_RUN (j, slots) folded[j] = combine(folded[j], run.items[j * length + k]);
            deliver_items(results, finished, slot, folded, slots);
        } else {
            FOR_RUN (j, slots)
                deliver_item(results, finished, slot + j, fold_items(run.items + j * length, length));
        }
    }
}
