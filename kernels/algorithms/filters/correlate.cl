/* Correlates an array with weights that have the window's shape. It comes after window.cl, with 3 axes or
 * more.
 *
 * A team computes 4 * TEAM * LANES neighbouring elements of a row, each item four vectors that share the
 * loads of the weights. `band` teams in turn take the same columns of neighbouring rows, so that they find
 * each other's input in the cache.
 *
 * Holes:
 *   INPUT, OUTPUT   the types of the elements
 *   SUM             of the weights and the sums: float, double, or ulong to wrap
 *   SNAP            where a float sum becomes an integer, how near it must be to count as one; else undefined
 */
#define SPACING (TEAM * LANES)
#define EACH(k) FOR_UNROLLED (k, 4)

typedef VECTOR(SUM) Vector;

static Vector vector_at(global const INPUT *elements, INDEX at, Row row, SUM outside) {
    if (at >= 0 && at + LANES <= row.length) return CONVERT(SUM, LOAD(elements + at));
    SUM lanes[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const INDEX source = source_in_row(row, at + lane);
        lanes[lane] = source < 0 ? outside : elements[source];
    }
    return LOAD(lanes);
}

/* Adds a line of weights that falls wholly inside the array, on elements that are `step` apart. */
static void add_inside(Vector *sums, global const INPUT *from, INDEX step, global const SUM *weights,
                       int count, bool sparse) {
    for (int tap = 0; tap < count; tap++) {
        SUM weight = weights[tap];
        if (sparse && weight == 0) continue;
        EACH(k) sums[k] += weight * CONVERT(SUM, LOAD(from + tap * step + k * SPACING));
    }
}

/* Adds one row of the weights to the sums for the elements from `first` on. `at` is where its first weight
 * falls for that element. With `sparse`, a weight of zero hides even a NaN. */
static void add_row(Vector *sums, global const INPUT *elements, INDEX first, INDEX at,
                    global const SUM *weights, int count, Row row, SUM outside, bool sparse) {
    INDEX reach = (count - 1) * row.channels;
    if (at >= 0 && at + reach + 3 * SPACING + LANES <= row.length) {
        add_inside(sums, elements + at, row.channels, weights, count, sparse);
        return;
    }
#if LANES > 1
    /* A CPU does better to extend the row once, and then to go on by whole vectors. */
    enum { LONGEST = 512 };
    if (reach + 4 * LANES <= LONGEST && count > 1) {
        SUM extended[LONGEST];
        for (int k = 0; k < reach + 4 * LANES; k += LANES)
            STORE(first + k - reach < row.length ? vector_at(elements, at + k, row, outside) : 0,
                  extended + k);
        for (int tap = 0; tap < count; tap++) {
            if (sparse && weights[tap] == 0) continue;
            EACH(k) sums[k] += weights[tap] * LOAD(extended + tap * row.channels + k * LANES);
        }
        return;
    }
#endif
    for (int tap = 0; tap < count; tap++, at += row.channels) {
        if (sparse && weights[tap] == 0) continue;
        EACH(k) {
            if (first + k * SPACING < row.length)
                sums[k] += weights[tap] * vector_at(elements, at + k * SPACING, row, outside);
        }
    }
}

#ifdef SNAP
/* SciPy cuts the fraction off and lets the rest wrap. A sum that rounding has left just short of a whole
 * number counts as that number, so that smoothing leaves a flat region as it is. */
static VECTOR(OUTPUT) finish(Vector sum) {
    sum = fabs(sum - rint(sum)) < SNAP ? rint(sum) : sum;
    if (sizeof(OUTPUT) < 8) return CONVERT(OUTPUT, CONVERT(long, sum));
    /* A cast stops at the ends of the range, which is right only for a sum that rounding has taken past them.
     */
    const SUM slack = 1 + (sizeof(SUM) == 8 ? (SUM)0x1p-44f : (SUM)0x1p-18f), turn = 0x1p64f;
    const SUM top = (OUTPUT)-1 < 0 ? turn / 2 : turn;
    sum = sum <= top * slack && sum >= -turn / 2 * slack ? sum : sum - floor(sum / turn + (SUM)0.5f) * turn;
    const VECTOR(OUTPUT) below = CONVERT(OUTPUT, JOIN(JOIN(convert_, VECTOR(long)), _sat)(fmin(sum, (SUM)0)));
    return below + JOIN(JOIN(convert_, VECTOR(OUTPUT)), _sat)(fmax(sum, (SUM)0));
}
#else
#define finish(sum) CONVERT(OUTPUT, sum)
#endif

static void store(global OUTPUT *elements, INDEX at, INDEX length, VECTOR(OUTPUT) results) {
    if (at + LANES <= length) {
        STORE(results, elements + at);
        return;
    }
    OUTPUT lanes[LANES];
    STORE(results, lanes);
    for (int lane = 0; at + lane < length; lane++) elements[at + lane] = lanes[lane];
}

/* The plane of the input under the weights' plane `tap`, for a plane of the output; or -1 for the constant.
 */
static INDEX source_plane(const Window *window, INDEX plane, INDEX tap) {
    INDEX source = 0, stride = 1;
    FOR_UNROLLED (k, Y) {
        const int axis = Y - 1 - k;
        const INDEX length = window->length[axis];
        const INDEX position =
            axis ? take_digit(&plane, length) + take_digit(&tap, window->size[axis]) : plane + tap;
        const INDEX at = border_source(position - (INDEX)window->centre[axis], length, window->mode[axis]);
        if (at < 0) return -1;
        source += at * stride, stride *= length;
    }
    return source;
}

kernel void correlate(global OUTPUT *restrict output, global const INPUT *restrict input, long input_start,
                      global const SUM *restrict weights, long weights_start, Window window, SUM outside,
                      long is_sparse, long band) {
    const Row row = row_of(&window);
    const INDEX height = window.length[Y];
    const int tall = window.size[Y], wide = window.size[X];
    const bool sparse = is_sparse;
    int planes = 1;
    FOR_UNROLLED (axis, Y) planes *= (int)window.size[axis];
    input += input_start;
    weights += weights_start;

    INDEX team = get_global_id(0) / TEAM;
    const INDEX in_band = take_digit(&team, band);
    const INDEX first =
        take_digit(&team, pieces_of(row.length, 4 * SPACING)) * 4 * SPACING + get_global_id(0) % TEAM;
    const INDEX number = team * (INDEX)band + in_band;
    if (number >= count_rows(&window) || first >= row.length) return;

    Vector sums[4] = {0, 0, 0, 0};
    const INDEX top = number % height - (INDEX)window.centre[Y];
    const INDEX left = first - (INDEX)window.centre[X] * row.channels;
    const bool column_inside =
        wide == 1 && top >= 0 && top + tall <= height && first + 3 * SPACING + LANES <= row.length;
    for (int j = 0; j < planes; j++) {
        const INDEX z = source_plane(&window, number / height, j);
        if (column_inside && z >= 0) {
            add_inside(sums, input + (z * height + top) * row.length + first, row.length, weights, tall,
                       sparse);
            weights += tall;
            continue;
        }
        for (int i = 0; i < tall; i++, weights += wide) {
            const INDEX y = border_source(top + i, height, window.mode[Y]);
            if (z >= 0 && y >= 0) {
                add_row(sums, input + (z * height + y) * row.length, first, left, weights, wide, row, outside,
                        sparse);
                continue;
            }
            for (int tap = 0; tap < wide; tap++) {
                if (!sparse || weights[tap] != 0) EACH(k) sums[k] += weights[tap] * outside;
            }
        }
    }
    EACH(k) store(output + number * row.length, first + k * SPACING, row.length, finish(sums[k]));
}
