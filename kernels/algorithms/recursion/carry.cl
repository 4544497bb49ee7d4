/* Carries the filters' states from each chunk of a line to all the later ones. It comes after cascade.cl.
 *
 * With no input, a state after n samples is the nth power of a matrix times the state before them. The powers
 * of a narrow filter have huge entries that nearly cancel, so all of this is done at twice the precision,
 * with each number as a sum of two. An array has all its high parts first, and the low ones `plane` further
 * on. */
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    Number high, low;
} Wide;

INLINE Wide load_wide(global const Number *from, long plane) {
    return (Wide){from[0], from[plane]};
}

INLINE void store_wide(Wide value, global Number *to, long plane) {
    to[0] = value.high, to[plane] = value.low;
}

/* The error of an infinite sum or product is NaN, which would take the infinity's place. */
INLINE Wide normalized(Number high, Number error) {
    error = error - error == 0 ? error : (Number)0;
    Number sum = high + error, low = error - (sum - high);
    return (Wide){sum, low - low == 0 ? low : (Number)0};
}

INLINE Wide wide_sum(Wide a, Wide b) {
    Number sum = a.high + b.high, part = sum - a.high;
    return normalized(sum, (a.high - (sum - part)) + (b.high - part) + (a.low + b.low));
}

INLINE Wide wide_scaled(Wide a, REAL high, REAL low) {
    Number product = a.high * high;
    return normalized(product, fma(a.high, (Number)high, -product) + (a.high * low + a.low * high));
}

INLINE Wide wide_product(Wide a, Wide b) {
#if COMPLEX
    Wide turned = {(Number)(-a.high.y, a.high.x), (Number)(-a.low.y, a.low.x)};
    return wide_sum(wide_scaled(a, b.high.x, b.low.x), wide_scaled(turned, b.high.y, b.low.y));
#else
    return wide_scaled(a, b.high, b.low);
#endif
}

INLINE bool is_zero(Number a) {
#if COMPLEX
    return a.x == 0 && a.y == 0;
#else
    return a == 0;
#endif
}

/* One element of a matrix, stored by columns, times a state. As in the plain loop, a NaN does not reach an
 * earlier section, and a filter at rest stays so even where its matrix has overflowed. */
static Wide advance(global const Number *matrix, long matrix_plane, global const Number *state, long plane,
                    int row) {
    Wide sum = {0, 0};
    for (int column = 0; column < (row / ORDER + 1) * ORDER; column++) {
        Wide value = load_wide(state + column, plane);
        if (is_zero(value.high)) continue;
        sum = wide_sum(sum, wide_product(load_wide(matrix + column * STATES + row, matrix_plane), value));
    }
    return sum;
}

INLINE void step_without_input(Wide *state, global const Number *sections) {
    Wide x = {0, 0};
    for (int section = 0; section < SECTIONS; section++) {
        global const Number *b = sections + section * WIDTH, *a = b + ORDER + 1;
        Wide *z = state + section * ORDER, y = wide_sum(wide_product(x, (Wide){b[0], 0}), z[0]);
        FOR_UNROLLED (k, ORDER) {
            Wide fed = wide_product(y, (Wide){-a[k + 1], 0});
            if (section > 0) fed = wide_sum(fed, wide_product(x, (Wide){b[k + 1], 0}));
            z[k] = k + 1 < ORDER ? wide_sum(fed, z[k + 1]) : fed;
        }
        x = y;
    }
}

/* One group makes `count` matrices. The first is for `steps` samples, and each of the others is the square of
 * the one before. */
kernel void find_powers(global Number *powers, global const Number *sections, long steps, long count) {
    long plane = count * STATES * STATES;
    for (int column = get_local_id(0); column < STATES; column += get_local_size(0)) {
        Wide state[STATES];
        FOR_UNROLLED (row, STATES) state[row] = (Wide){row == column ? ONE : (Number)0, 0};
        for (int step = 0; step < steps; step++) step_without_input(state, sections);
        FOR_UNROLLED (row, STATES) store_wide(state[row], powers + column * STATES + row, plane);
    }
    for (int power = 1; power < count; power++) {
        global Number *before = powers + (power - 1) * STATES * STATES;
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int k = get_local_id(0); k < STATES * STATES; k += get_local_size(0))
            store_wide(advance(before, plane, before + k - k % STATES, plane, k % STATES),
                       before + STATES * STATES + k, plane);
    }
}

/* A step of Hillis and Steele's scan: to each state is added what becomes of the one `reach` elements
 * earlier. */
kernel void carry(global Number *restrict after, global const Number *restrict before,
                  global const Number *restrict powers, long power, long count, long size, long reach) {
    long k = get_global_id(0);
    if (k >= size) return;
    Wide state = load_wide(before + k, size);
    int row = k % STATES;
    if (k >= reach)
        state = wide_sum(state, advance(powers + power * STATES * STATES, count * STATES * STATES,
                                        before + k - row - reach, size, row));
    store_wide(state, after + k, size);
}
