/* Where a reduction's items go: as they are, for another pass, or finished.
 *
 * Holes: FoldResult and store_result(value), unless the items are the result. */

RUN_INLINE void deliver_item(global void *results, long finished, FlatIndex place, Item item) {
#ifdef store_result
    if (finished) {
        ((global FoldResult *)results)[place] = store_result(finish(item));
        return;
    }
#endif
    ((global Item *)results)[place] = item;
}
