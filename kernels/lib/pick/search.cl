/* The index from 1 at which a value would go into an ascending list. NaN comes last, and integers compare by
 * true value. Holes: NAME; STORED and COMPUTED, the list's types; HALF, 1 for float16; VALUE, the value's
 * type. */
long NAME(global const STORED *sorted, long length, uchar after_equals, VALUE value) {
    long low = 0, high = length;
    while (low < high) {
        long middle = (low + high) / 2;
#if HALF
        COMPUTED x = vload_half(middle, (global const half *)sorted);
#else
        COMPUTED x = sorted[middle];
#endif
        bool passed = after_equals ? x <= value : x < value;
        if ((x < 0) != (value < 0)) passed = x < 0;
        if (value != value) passed = after_equals || x == x;
        low = passed ? middle + 1 : low;
        high = passed ? high : middle;
    }
    return low + 1;
}
