/* A fold to the place of the first extreme element, NaN being the most extreme. If nothing beats the neutral
 * value, the first place is the answer.
 * Holes: VALUE, the operand's type; NEUTRAL; BEATS, which is < or >; IN_ORDER, unless the fold is to commute.
 */
typedef struct {
    long place;
    VALUE value;
} Item;

Item neutral(void) {
    return (Item){1, NEUTRAL};
}

Item combine(Item a, Item b) {
    const bool b_beats = !(a.value BEATS b.value || a.value == b.value) && a.value == a.value;
#if IN_ORDER
    if (__builtin_expect(b_beats, 0)) return b;
    return a;
#else
    const bool a_beats = !(b.value BEATS a.value || b.value == a.value) && b.value == b.value;
    const bool first = a_beats || (!b_beats && a.place < b.place);
    return (Item){first ? a.place : b.place, first ? a.value : b.value};
#endif
}

Item lift(VALUE value, long place) {
    return (Item){place, value};
}

long finish(Item item) {
    return item.place;
}
