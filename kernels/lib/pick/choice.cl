/* A value beside its element of a mask, for the select skeletons. As a fold it keeps the last chosen one.
 * Holes: STORED and COMPUTED, the dtype's types; HALF, 1 for float16. */
typedef STORED Value;
typedef struct {
    Value value;
    uchar chosen;
} Item;

Item neutral(void) {
    Item item = {(Value)(0), 0};
    return item;
}

Item combine(Item a, Item b) {
    return b.chosen ? b : a;
}

Item lift(uchar chosen, COMPUTED value) {
#if HALF
    ushort stored;
    vstore_half(value, 0, (half *)&stored);
#else
    Value stored = value;
#endif
    Item item = {stored, chosen != 0};
    return item;
}
