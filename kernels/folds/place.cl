/* A fold to the place of the first extreme element, NaN being the most extreme.
 * Holes: VALUE, the operand's type; NEUTRAL; BEATS, which is < or >. */
typedef struct {
    long place;
    VALUE value;
} Item;

Item neutral(void) {
    return (Item){LONG_MAX, NEUTRAL};
}

Item combine(Item a, Item b) {
    const bool a_beats = a.value BEATS b.value || (a.value != a.value && b.value == b.value);
    const bool b_beats = b.value BEATS a.value || (b.value != b.value && a.value == a.value);
    const bool first = a_beats || (!b_beats && a.place < b.place);
    return (Item){first ? a.place : b.place, first ? a.value : b.value};
}

Item lift(VALUE value, long place) {
    return (Item){place, value};
}

long finish(Item item) {
    return item.place;
}
