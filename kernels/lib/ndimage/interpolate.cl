/* The value of an array at a point between its elements. It comes after border.cl.
 * Holes: NAME; RANK; STORED, the type of the elements; VALUE, of the result, and WEIGHT, of its real part;
 * PARAMETERS, a COORDINATE and a length for each axis, which POINT and LENGTHS list. */
VALUE NAME(global const STORED *source, int order, int mode, VALUE outside, PARAMETERS) {
    const COORDINATE point[RANK] = {POINT};
    const long lengths[RANK] = {LENGTHS};
    long neighbours[RANK][2];
    WEIGHT fractions[RANK];
#pragma unroll
    for (int axis = 0; axis < RANK; axis++) {
        long length = lengths[axis];
        COORDINATE at = point[axis];
        if (!(at >= 0 && at <= length - 1)) {
            if (mode == BORDER_CONSTANT) return outside;
            at = FOLD(at, length, mode);
        }
        /* Rounding down by a cast, since on a CPU floor() is a call. */
        COORDINATE shifted = order == 0 ? at + 0.5f : at;
        long below = (long)shifted - ((long)shifted > shifted);
        neighbours[axis][0] = border_source(below, length, mode);
        neighbours[axis][1] = border_source(below + 1, length, mode);
        fractions[axis] = order == 0 ? 0 : at - below;
    }

    VALUE sum = 0;
#pragma unroll
    for (int corner = 0; corner < 1 << RANK; corner++) {
        long position = 0;
        bool inside = true;
        WEIGHT weight = 1;
#pragma unroll
        for (int axis = 0; axis < RANK; axis++) {
            int side = corner >> (RANK - 1 - axis) & 1;
            position = position * lengths[axis] + neighbours[axis][side];
            inside &= neighbours[axis][side] >= 0;
            weight *= side ? fractions[axis] : 1 - fractions[axis];
        }
        VALUE value = inside ? (VALUE)source[position] : outside;
        if (order == 0) return value;
        sum += weight * value;
    }
    return sum;
}
