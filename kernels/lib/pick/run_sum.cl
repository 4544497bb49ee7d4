/* A fold whose sum starts again with each run of equal keys. It is associative where the keys are in order.
 * Holes: SUM, the type summed; KEY, a signed type; GREATEST, if a tally of uint is to keep the greatest value
 * in place of the sum. */
#ifdef GREATEST
#define CLUA_TALLY_GREATEST
#endif

typedef SUM Sum;
typedef struct {
    Sum sum;
    KEY key;
} Item;

Item neutral(void) {
    Item item = {(Sum)(0), -1};
    return item;
}

Item combine(Item a, Item b) {
#ifdef GREATEST
    if (a.key == b.key) b.sum = max(a.sum, b.sum);
#else
    if (a.key == b.key) b.sum += a.sum;
#endif
    return b;
}

Item lift(KEY key, Sum value) {
    Item item = {value, key};
    return item;
}

Sum finish(Item item) {
    return item.sum;
}
