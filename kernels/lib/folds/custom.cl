/* The fold of a cl.reduction or a cl.scan, around the user's functions clua_neutral, clua_combine, clua_input
 * and clua_segment.
 *
 * Holes: CLUA_VALUE, the type that they work on; CLUA_PARAMETERS and CLUA_ARGUMENTS, the operands of the last
 * two; CLUA_SEGMENTED, 1 or 0. */

#if CLUA_SEGMENTED

/* An item stands for a run of elements, and its value for those since the last start of a segment. */
enum { CLUA_HAS_START = 1, CLUA_LAST_STARTS = 2 };

typedef struct {
    CLUA_VALUE value;
    int flags;
} Item;

Item make_item(CLUA_VALUE value, int flags) {
    Item item;
    item.value = value;
    item.flags = flags;
    return item;
}

Item neutral(void) {
    return make_item(clua_neutral(), 0);
}

Item combine(Item a, Item b) {
    if (b.flags & CLUA_HAS_START) return b;
    return make_item(clua_combine(a.value, b.value), a.flags & CLUA_HAS_START);
}

Item lift(CLUA_PARAMETERS) {
    return make_item(clua_input(CLUA_ARGUMENTS),
                     clua_segment(CLUA_ARGUMENTS) ? CLUA_HAS_START | CLUA_LAST_STARTS : 0);
}

CLUA_VALUE finish(Item item) {
    return item.value;
}

CLUA_VALUE finish_previous(Item item, Item previous) {
    if (item.flags & CLUA_LAST_STARTS) return clua_neutral();
    return previous.value;
}

#else

typedef CLUA_VALUE Item;

Item neutral(void) {
    return clua_neutral();
}

Item combine(Item a, Item b) {
    return clua_combine(a, b);
}

Item lift(CLUA_PARAMETERS) {
    return clua_input(CLUA_ARGUMENTS);
}

Item finish(Item item) {
    return item;
}

Item finish_previous(Item item, Item previous) {
    return previous;
}

#endif
