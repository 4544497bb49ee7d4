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
