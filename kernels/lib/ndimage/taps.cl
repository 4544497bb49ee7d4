/* The ORDER + 1 elements along an axis that a B-spline weighs at a coordinate: where the first lies on the
 * extended axis, where each lies inside it or -1 for the constant, and their weights. It returns false if the
 * value at that coordinate is the constant itself. It comes after fold.cl.
 * Holes: FIND_TAPS, its name; ORDER; COORDINATE; FOLD; WEIGHT; POSITION, a signed type that holds the length.
 */
static inline bool FIND_TAPS(COORDINATE at, POSITION length, int mode, POSITION *first, POSITION *sources,
                             WEIGHT *weights) {
    const bool is_inside = at >= 0 && at <= length - 1;
    if (!is_inside) at = mode == BORDER_CONSTANT ? 0 : FOLD(at, length, mode, ORDER);

    /* Rounding down by a cast, since on a CPU floor() is a call. */
    const COORDINATE shifted = ORDER % 2 ? at : at + 0.5f;
    const POSITION below = (POSITION)shifted - ((POSITION)shifted > shifted);
    *first = below - ORDER / 2;
#pragma unroll
    for (int k = 0; k <= ORDER; k++) sources[k] = *first + k;
    if (*first < 0 || *first + ORDER >= length) {
#pragma unroll
        for (int k = 0; k <= ORDER; k++) sources[k] = border_source(sources[k], length, mode);
    }

    /* Cox and de Boor's recurrence, with its divisions left to the end. */
    const WEIGHT fraction = shifted - below;
    int divisor = 1;
    weights[0] = 1;
#pragma unroll
    for (int degree = 1; degree <= ORDER; divisor *= degree++) {
        weights[degree] = fraction * weights[degree - 1];
#pragma unroll
        for (int k = degree - 1; k > 0; k--)
            weights[k] = (degree - k + fraction) * weights[k - 1] + (k + 1 - fraction) * weights[k];
        weights[0] *= 1 - fraction;
    }
#pragma unroll
    for (int k = 0; k <= ORDER; k++) weights[k] *= (WEIGHT)1 / divisor;
    if (ORDER == 1) weights[ORDER] = 1 - weights[0]; /* rounds as in SciPy */
    return is_inside || mode != BORDER_CONSTANT;
}
