/* The value of a spline at a point between its coefficients, which lie around `base`. It multiplies and adds
 * in SciPy's order, so that a tie between two integers falls the same way. It comes after taps.cl. Holes:
 * NAME; those of taps.cl; RANK, how many axes the point moves along; ROWS, (ORDER + 1)^(RANK - 1); STORED,
 * the type of the coefficients; VALUE, of the result; PARAMETERS, a coordinate, a length and a stride for
 * each of those axes, which POINT, LENGTHS and STRIDES list. */
VALUE NAME(global const STORED *source, long base, int mode, VALUE outside, PARAMETERS) {
    const COORDINATE point[RANK] = {POINT};
    const POSITION lengths[RANK] = {LENGTHS}, strides[RANK] = {STRIDES};
    POSITION first, sources[RANK][ORDER + 1];
    WEIGHT weights[RANK][ORDER + 1];
#pragma unroll
    for (int axis = 0; axis < RANK; axis++)
        if (!FIND_TAPS(point[axis], lengths[axis], mode, &first, sources[axis], weights[axis]))
            return outside;

    VALUE sum = 0;
#if ROWS <= 16
#pragma unroll
#else
#pragma unroll 1
#endif
    for (int row = 0; row < ROWS; row++) {
        POSITION start = base, signs = 0;
        WEIGHT factors[RANK];
#pragma unroll
        for (int axis = RANK - 2, rest = row; axis >= 0; axis--, rest /= ORDER + 1) {
            const POSITION place = sources[axis][rest % (ORDER + 1)];
            start += place * strides[axis], signs |= place;
            factors[axis] = weights[axis][rest % (ORDER + 1)];
        }
#pragma unroll
        for (int tap = 0; tap <= ORDER; tap++) {
            const POSITION place = sources[RANK - 1][tap];
            VALUE term = (signs | place) < 0 ? outside : (VALUE)source[start + place * strides[RANK - 1]];
            if (ORDER == 0) return term;
            factors[RANK - 1] = weights[RANK - 1][tap];
#pragma unroll
            for (int axis = 0; axis < RANK; axis++) term *= factors[axis];
            sum += term;
        }
    }
    return sum;
}
