/* A fold to the least or greatest element that is not NaN, or to NaN if there is none.
 * Holes: REAL, the float type; PICK, fmin or fmax. */
typedef REAL Item;

Item neutral(void) {
    return NAN;
}

Item combine(Item a, Item b) {
    return PICK(a, b);
}

Item lift(REAL x) {
    return x;
}

REAL finish(Item item) {
    return item;
}
