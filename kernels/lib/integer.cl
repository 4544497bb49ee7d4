/* Integer operations that OpenCL C leaves undefined or defines otherwise than NumPy.
 *
 * Holes: T, its unsigned partner U, its BITS, and TYPED(name). */

/* The least value divided by -1 would trap. */
static inline bool TYPED(is_minus_one)(T b) {
    return b < 0 && b == (T)-1;
}

static inline T TYPED(fmod)(T a, T b) {
    return b == 0 || TYPED(is_minus_one)(b) ? 0 : a % b;
}

static inline T TYPED(remainder)(T a, T b) {
    const T rest = TYPED(fmod)(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static inline T TYPED(floor_divide)(T a, T b) {
    if (b == 0) return 0;
    if (TYPED(is_minus_one)(b)) return -(U)a;
    const T quotient = a / b;
    return quotient - (quotient * b != a && (a < 0) != (b < 0));
}

/* A negative power is the reciprocal, cut off. Choosing between bytes there would crash Mesa's compiler. */
static inline T TYPED(pow)(T base, T exponent) {
    if (exponent < 0) return (base == 1) + TYPED(is_minus_one)(base) * (1 - 2 * (exponent & 1));
    U result = 1, square = base;
    for (U rest = exponent; rest; rest >>= 1, square *= square)
        if (rest & 1) result *= square;
    return result;
}

static inline T TYPED(shift_left)(T a, T count) {
    return (U)count < BITS ? (U)a << count : 0;
}

static inline T TYPED(shift_right)(T a, T count) {
    return (U)count < BITS ? a >> count : a < 0 ? -1 : 0;
}
