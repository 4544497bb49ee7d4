/* A fold that counts the elements of a mask that are true, in a part of fewer than 2^32. */
typedef uint Item;

Item neutral(void) {
    return 0;
}

Item combine(Item a, Item b) {
    return a + b;
}

Item lift(uchar chosen) {
    return chosen != 0;
}

uint finish(Item item) {
    return item;
}
