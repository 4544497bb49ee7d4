/* Carries the filters' states from each chunk of a line to all the later ones. It comes after cascade.cl.
 *
 * With no input, a state after n samples is the nth power of a matrix times the state before them. The powers
 * of a narrow filter have huge entries that nearly cancel, and what is lost in one product grows again in the
 * next. So each number here is a sum of two, and products add up in three. An array has all its high parts
 * first, and the low ones `plane` further on. */
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    Number high, middle, low;
} Sum;

typedef struct {
    Number high, low;
} Wide;

INLINE Wide load_wide(global const Number *from, long plane) {
    return (Wide){from[0], from[plane]};
}

INLINE void store_wide(Wide value, global Number *to, long plane) {
    to[0] = value.high, to[plane] = value.low;
}

INLINE Wide exact_sum(Number a, Number b) {
    Number sum = a + b, part = sum - a;
    return (Wide){sum, (a - (sum - part)) + (b - part)};
}

INLINE Wide exact_product(Number a, REAL b) {
    return (Wide){a * b, fma(a, (Number)b, -(a * b))};
}

INLINE Sum add_small(Sum sum, Wide term) {
    Wide middle = exact_sum(sum.middle, term.high);
    return (Sum){sum.high, middle.high, sum.low + (middle.low + term.low)};
}

INLINE Sum add_scaled(Sum sum, Wide a, REAL high, REAL low) {
    Wide product = exact_product(a.high, high), top = exact_sum(sum.high, product.high);
    sum = add_small((Sum){top.high, sum.middle, sum.low + a.low * low}, exact_sum(top.low, product.low));
    return add_small(add_small(sum, exact_product(a.high, low)), exact_product(a.low, high));
}

INLINE Sum add_product(Sum sum, Wide a, Wide b) {
#if COMPLEX
    Wide turned = {(Number)(-a.high.y, a.high.x), (Number)(-a.low.y, a.low.x)};
    return add_scaled(add_scaled(sum, a, b.high.x, b.low.x), turned, b.high.y, b.low.y);
#else
    return add_scaled(sum, a, b.high, b.low);
#endif
}

/* The lower parts of an infinite sum are NaN, which would take the infinity's place. */
INLINE Wide rounded(Sum sum) {
    Wide top = exact_sum(sum.high, sum.middle), all = exact_sum(top.high, top.low + sum.low);
    return (Wide){all.low == all.low ? all.high : sum.high, all.low == all.low ? all.low : (Number)0};
}

INLINE bool is_zero(Number a) {
#if COMPLEX
    return a.x == 0 && a.y == 0;
#else
    return a == 0;
#endif
}

/* Adds one element of a matrix, stored by columns, times a state. As in the plain loop, a NaN does not reach
 * an earlier section, and a filter at rest stays so even where its matrix has overflowed. */
INLINE Wide advance(Sum sum, global const Number *matrix, long matrix_plane, global const Number *state,
                    long plane, int row) {
    for (int column = 0; column < (row / ORDER + 1) * ORDER; column++) {
        Wide value = load_wide(state + column, plane);
        if (!is_zero(value.high))
            sum = add_product(sum, load_wide(matrix + column * STATES + row, matrix_plane), value);
    }
    return rounded(sum);
}

/* Stores what one sample of zero makes of the state that is 1 at `column`, and 0 elsewhere. */
INLINE void store_column(global Number *to, long plane, global const Number *sections, int column) {
    Wide x = {0, 0};
    for (int first = 0; first < STATES; first += ORDER, sections += WIDTH) {
        global const Number *b = sections, *a = b + ORDER + 1;
        Wide y = rounded(add_product((Sum){first == column ? ONE : (Number)0, 0, 0}, x, (Wide){b[0], 0}));
        for (int k = 1; k <= ORDER; k++) {
            Sum z = {k < ORDER && first + k == column ? ONE : (Number)0, 0, 0};
            z = add_product(add_product(z, x, (Wide){b[k], 0}), y, (Wide){-a[k], 0});
            store_wide(rounded(z), to + first + k - 1, plane);
        }
        x = y;
    }
}

/* One group makes `count` matrices: for 1 sample, for 2, for 4 and so on. */
kernel void find_powers(global Number *powers, global const Number *sections, long count) {
    long plane = count * STATES * STATES;
    for (int column = get_local_id(0); column < STATES; column += get_local_size(0))
        store_column(powers + column * STATES, plane, sections, column);
    for (int power = 1; power < count; power++) {
        global Number *root = powers + (power - 1) * STATES * STATES;
        barrier(CLK_GLOBAL_MEM_FENCE);
        for (int k = get_local_id(0); k < STATES * STATES; k += get_local_size(0)) {
            Wide entry = advance((Sum){0, 0, 0}, root, plane, root + k - k % STATES, plane, k % STATES);
            store_wide(entry, root + STATES * STATES + k, plane);
        }
    }
}

/* A step of Hillis and Steele's scan: to each state is added what becomes of the one `reach` elements
 * earlier. */
kernel void carry(global Number *restrict after, global const Number *restrict before,
                  global const Number *restrict powers, long power, long count, long size, long reach) {
    long k = get_global_id(0);
    if (k >= size) return;
    global const Number *matrix = powers + power * STATES * STATES;
    Wide state = load_wide(before + k, size);
    int row = k % STATES;
    if (k >= reach)
        state = advance((Sum){state.high, state.low, 0}, matrix, count * STATES * STATES,
                        before + k - row - reach, size, row);
    store_wide(state, after + k, size);
}
