/* A fold whose sum starts again with each run of equal keys. It is associative where the keys are in order.
 * Holes: SUM, the type summed; KEY, a signed type. */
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
    if (a.key == b.key) b.sum += a.sum;
    return b;
}

Item lift(KEY key, Sum value) {
    Item item = {value, key};
    return item;
}

Sum finish(Item item) {
    return item.sum;
}
