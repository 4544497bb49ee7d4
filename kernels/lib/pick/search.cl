/* The index from 1 at which a value would go into an ascending list. NaN comes last, and integers compare by
 * true value. Holes: NAME and PASSES, a name of its own; STORED and COMPUTED, the list's types; HALF, 1 for
 * float16; VALUE, the value's type. */
#if HALF
#define ENTRY(k) vload_half(k, (global const half *)sorted)
#else
#define ENTRY(k) sorted[k]
#endif

static inline bool PASSES(VALUE value, COMPUTED x, uchar after_equals) {
    if (value != value) return after_equals || x == x;
    if ((x < 0) != (value < 0)) return x < 0;
    return after_equals ? x <= value : x < value;
}

long NAME(global const STORED *sorted, long length, uchar after_equals, VALUE value) {
    /* Grids and bins are mostly even, and then need no search. In a list too long for a cache, a wrong guess
     * would cost too much. */
    if (length > 16 && length <= 1 << 16) {
        const float first = ENTRY(0), share = ((float)value - first) / ((float)ENTRY(length - 1) - first);
        const int guess = fmin(fmax(share * (length - 1), 0.0f), (float)(length - 2));
        if (PASSES(value, ENTRY(guess), after_equals) && !PASSES(value, ENTRY(guess + 1), after_equals))
            return guess + 2;
    }
    long low = 0, high = length;
    while (low < high) {
        const long middle = (low + high) / 2;
        const bool passed = PASSES(value, ENTRY(middle), after_equals);
        low = passed ? middle + 1 : low;
        high = passed ? high : middle;
    }
    return low + 1;
}
#undef ENTRY
