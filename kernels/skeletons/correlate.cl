/* Correlates an array of shape (depth, height, width, channels) with weights that span its first three axes.
 * It comes after border.cl.
 *
 * The last two axes make up a row. A team of TEAM work-items computes 4 * TEAM * LANES neighbouring elements
 * of one, each item four vectors that share the loads of the weights. On a GPU a team is a warp and the
 * vectors are scalars; on a CPU a team is one item. `band` teams in turn take the same columns of
 * neighbouring rows, so that they find each other's input in the cache.
 *
 * Holes: REAL; INDEX, which holds twice the size; TEAM; LANES, 1 or 16. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define VECTOR_OF(type) PASTE(type, 16)
#define SPACING (TEAM * LANES)
#define EACH(k) _Pragma("unroll") for (int k = 0; k < 4; k++)

#if LANES == 1
typedef REAL Vector;
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#else
typedef VECTOR_OF(REAL) Vector;
#define LOAD(from) vload16(0, from)
#define STORE(value, to) vstore16(value, 0, to)
#endif

typedef struct {
    INDEX width, channels;
    int mode;
    REAL outside;
} Border;

static REAL element_at(global const REAL *row, INDEX at, Border border) {
    INDEX length = border.width * border.channels;
    if (at >= 0 && at < length) return row[at];
    INDEX column = at, channel = 0;
    if (border.channels > 1) {
        column = (at < 0 ? at - border.channels + 1 : at) / border.channels;
        channel = at - column * border.channels;
    }
    column = border_source(column, border.width, border.mode);
    return column < 0 ? border.outside : row[column * border.channels + channel];
}

static Vector vector_at(global const REAL *row, INDEX at, Border border) {
    if (at >= 0 && at + LANES <= border.width * border.channels) return LOAD(row + at);
    REAL elements[LANES];
    for (int lane = 0; lane < LANES; lane++) elements[lane] = element_at(row, at + lane, border);
    return LOAD(elements);
}

/* Adds a line of weights that falls wholly inside the array, on elements that are `step` apart. */
static void add_inside(Vector *sums, global const REAL *from, INDEX step, global const REAL *weights,
                       int count, bool sparse) {
    for (int tap = 0; tap < count; tap++) {
        REAL weight = weights[tap];
        if (sparse && weight == 0) continue;
        EACH(k) sums[k] += weight * LOAD(from + tap * step + k * SPACING);
    }
}

/* Adds one row of the weights to the sums for the elements from `first` on. `at` is where its first weight
 * falls for that element. With `sparse`, a weight of zero hides even a NaN. */
static void add_row(Vector *sums, global const REAL *row, INDEX first, INDEX at, global const REAL *weights,
                    int count, Border border, bool sparse) {
    INDEX length = border.width * border.channels, reach = (count - 1) * border.channels;
    if (at >= 0 && at + reach + 3 * SPACING + LANES <= length) {
        add_inside(sums, row + at, border.channels, weights, count, sparse);
        return;
    }
#if LANES > 1
    /* A CPU does better to extend the row once, and then to go on by whole vectors. */
    enum { WINDOW = 512 };
    if (reach + 4 * LANES <= WINDOW && count > 1) {
        REAL window[WINDOW];
        for (int k = 0; k < reach + 4 * LANES; k += LANES)
            STORE(first + k - reach < length ? vector_at(row, at + k, border) : 0, window + k);
        for (int tap = 0; tap < count; tap++) {
            if (sparse && weights[tap] == 0) continue;
            EACH(k) sums[k] += weights[tap] * LOAD(window + tap * border.channels + k * LANES);
        }
        return;
    }
#endif
    for (int tap = 0; tap < count; tap++, at += border.channels) {
        if (sparse && weights[tap] == 0) continue;
        EACH(k) {
            if (first + k * SPACING < length)
                sums[k] += weights[tap] * vector_at(row, at + k * SPACING, border);
        }
    }
}

static void store(global REAL *row, INDEX at, INDEX length, Vector sum) {
    if (at + LANES <= length) {
        STORE(sum, row + at);
        return;
    }
    REAL elements[LANES];
    STORE(sum, elements);
    for (int lane = 0; at + lane < length; lane++) row[at + lane] = elements[lane];
}

/* src/ops/correlate.h describes it. */
typedef struct {
    long depth, height, width, channels, size[3], centre[3], mode, sparse;
} Filter;

kernel void correlate(global REAL *restrict output, global const REAL *restrict input, long input_start,
                      global const REAL *restrict weights, long weights_start, Filter filter, REAL outside,
                      int band) {
    Border border = {filter.width, filter.channels, filter.mode, outside};
    INDEX depth = filter.depth, height = filter.height, length = border.width * border.channels;
    int3 size = {filter.size[0], filter.size[1], filter.size[2]};
    int3 centre = {filter.centre[0], filter.centre[1], filter.centre[2]};
    bool sparse = filter.sparse;
    input += input_start;
    weights += weights_start;

    INDEX team = get_global_id(0) / TEAM, blocks = (length + 4 * SPACING - 1) / (4 * SPACING);
    INDEX row = team / band / blocks * band + team % band;
    INDEX first = team / band % blocks * 4 * SPACING + get_global_id(0) % TEAM;
    if (row >= depth * height || first >= length) return;

    Vector sums[4] = {0, 0, 0, 0};
    INDEX front = row / height - centre.s0, top = row % height - centre.s1;
    INDEX left = first - centre.s2 * border.channels;
    bool column_inside =
        size.s2 == 1 && top >= 0 && top + size.s1 <= height && first + 3 * SPACING + LANES <= length;
    for (int j = 0; j < size.s0; j++) {
        INDEX z = border_source(front + j, depth, border.mode);
        if (column_inside && z >= 0) {
            add_inside(sums, input + (z * height + top) * length + first, length, weights, size.s1, sparse);
            weights += size.s1;
            continue;
        }
        for (int i = 0; i < size.s1; i++, weights += size.s2) {
            INDEX y = border_source(top + i, height, border.mode);
            if (z >= 0 && y >= 0) {
                add_row(sums, input + (z * height + y) * length, first, left, weights, size.s2, border,
                        sparse);
                continue;
            }
            for (int tap = 0; tap < size.s2; tap++) {
                if (!sparse || weights[tap] != 0) EACH(k) sums[k] += weights[tap] * outside;
            }
        }
    }
    EACH(k) store(output + row * length, first + k * SPACING, length, sums[k]);
}
