/* A fold whose sum starts again with each run of equal keys, which are in order. Hole: SUM, the type summed.
 */
typedef struct {
    SUM sum;
    long key;
} Item;

Item neutral(void) {
    Item item = {(SUM)(0), -1};
    return item;
}

Item combine(Item a, Item b) {
    if (a.key == b.key) b.sum += a.sum;
    return b;
}

Item lift(long key, SUM value) {
    Item item = {value, key};
    return item;
}

SUM finish(Item item) {
    return item.sum;
}
