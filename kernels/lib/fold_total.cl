/* A total is what a long chain of items is added to. A fold that rounds can define CLUA_OWN_TOTAL and supply
 * a more accurate one. */
#ifndef CLUA_OWN_TOTAL
typedef Item FoldTotal;

static inline FoldTotal empty_total(void) {
    return neutral();
}

static inline FoldTotal add_to_total(FoldTotal total, Item item) {
    return combine(total, item);
}

static inline Item value_of_total(FoldTotal total) {
    return total;
}
#endif
#undef CLUA_OWN_TOTAL
