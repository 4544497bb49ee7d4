/* Float operations that OpenCL C lacks or leaves undefined.
 *
 * Holes: T, the BITS of its stored form, and TYPED(name). */

static inline T TYPED(remainder)(T a, T b) {
    const T rest = fmod(a, b);
    if (rest == 0) return copysign((T)0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

/* Agrees with the remainder: floor(a / b) would not, where the quotient rounds up to a whole number. */
static inline T TYPED(floor_divide)(T a, T b) {
    if (b == 0) return a / b;
    const T rest = fmod(a, b);
    const T quotient = (a - rest) / b - (rest != 0 && (rest < 0) != (b < 0));
    return quotient == 0 ? copysign((T)0, a / b) : rint(quotient);
}

static inline T TYPED(nextafter)(T from, T toward) {
#if BITS == 16
    if (isnan(from) || isnan(toward) || from == toward) return from != from ? from : toward;
    if (from == 0) return copysign(0x1p-24f, toward);
    return half_from_bits(half_to_bits(from) + ((from < toward) == (from > 0) ? 1 : -1));
#else
    return nextafter(from, toward);
#endif
}

/* These cut off the fraction, stop at the ends of the range, and make NaN zero. */
static inline int TYPED(to_int)(T x) {
    return fabs(x) < 0x1p31f ? (int)x : x > 0 ? INT_MAX : x < 0 ? INT_MIN : 0;
}

static inline long TYPED(to_long)(T x) {
    return fabs(x) < 0x1p63f ? (long)x : x > 0 ? LONG_MAX : x < 0 ? LONG_MIN : 0;
}

static inline ulong TYPED(to_ulong)(T x) {
    return x >= 0x1p64f ? ULONG_MAX : x >= 0x1p63f ? (ulong)x : (ulong)TYPED(to_long)(x);
}
