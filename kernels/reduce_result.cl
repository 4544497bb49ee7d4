/* Where a reduction's items go: as they are, for another pass, or finished.
 *
 * Holes: FOLD_RESULT, the type that `finish` returns, unless the items are the result. */

RUN_INLINE void deliver_item(global void *results, long finished, FlatIndex place, Item item) {
#ifdef FOLD_RESULT
    if (finished) {
        ((global FOLD_RESULT *)results)[place] = finish(item);
        return;
    }
#endif
    ((global Item *)results)[place] = item;
}

/* The same for neighbours, as loops that vectorise. */
RUN_INLINE void deliver_items(global void *results, long finished, long place, const Item *items, int count) {
#ifdef FOLD_RESULT
    if (finished) {
        FOR_RUN (k, count) ((global FOLD_RESULT *)results + place)[k] = finish(items[k]);
        return;
    }
#endif
    FOR_RUN (k, count) ((global Item *)results + place)[k] = items[k];
}
