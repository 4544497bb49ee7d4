/* A fold that counts the elements of a mask that are true. Hole: COUNT, an unsigned type that holds them all.
 */
typedef COUNT Item;

Item neutral(void) {
    return 0;
}

Item combine(Item a, Item b) {
    return a + b;
}

Item lift(uchar chosen) {
    return chosen != 0;
}

long finish(Item item) {
    return item;
}
