/* Scans each of `rows` stretches of `length` neighbours on a CPU. An item takes `batch` whole rows, or one of
 * a row's `parts`. `carries` holds the running fold at the end of each part. */

/* Continues `total`, whose value `last` was, through the items. A fold that rounds starts a fresh chain in
 * each run, so that small items are not lost beside a large total. */
RUN_INLINE void scan_items(FoldTotal *total, Item *last, Item *items, Item *previous, int count) {
    const Item carried = value_of_total(*total);
    Item chain = FOLD_EXACT ? carried : neutral(), before = *last;
    FOR_RUN (k, count) {
        chain = combine(chain, items[k]);
        previous[k] = before;
        items[k] = before = FOLD_EXACT ? chain : combine(carried, chain);
    }
    *total = add_to_total(FOLD_EXACT ? empty_total() : *total, chain);
    *last = before;
}

SKELETON void scan(KERNEL_PARAMETERS, global const Item *carries, long rows, long length, long part,
                   long parts, long batch) {
    const KernelOperands o = KERNEL_OPERANDS;
    const long slot = get_global_id(0) * batch, row = slot / parts, skipped = slot % parts * part;
    const FlatIndex begin = row * length + skipped;
    const FlatIndex end = begin + min(batch, rows - row) * min(part, length - skipped);
    FoldTotal total = skipped ? add_to_total(empty_total(), carries[slot - 1]) : empty_total();
    Item last = value_of_total(total);
    FlatIndex left = length - skipped;
    for (FlatIndex position = begin; position < end; position += RUN_WIDTH) {
        const int count = min((FlatIndex)RUN_WIDTH, end - position);
        ElementRun run;
        produce_run(&o, position, count, &run);
        for (int done = 0, piece; done < count; done += piece, left -= piece) {
            if (left == 0) total = empty_total(), last = neutral(), left = length;
            piece = min((FlatIndex)(count - done), left);
            scan_items(&total, &last, run.items + done, run.previous + done, piece);
        }
        consume_run(&o, position, count, &run);
    }
}
