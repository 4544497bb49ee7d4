/* Jacobi's method, after small_matrices.cl. Each item rotates one pair of columns in a round, and a sweep of
 * rounds pairs every column with every other. A Hermitian matrix has its rows rotated too, until it is
 * diagonal. Any other, which is not wide, ends with orthogonal columns, whose lengths are its singular
 * values.
 * Holes: HERMITIAN; VECTORS, whether the product of the rotations is wanted. TEAM is half of COLUMNS. */

#define MOST_SWEEPS 40
#define ROUNDS ((COLUMNS - 1) | 1)
#define AT(row, column) (STRIDE(ROWS) * (column) + (row))

/* Beside a largest element of 1, what is smaller than this counts as zero. */
#define NEGLIGIBLE (EPSILON * EPSILON)

/* The Hermitian matrix of two rows that a rotation makes diagonal. */
typedef struct {
    REAL first, second;
    T across;
} Pair;

static inline T element(global const T *a, int row, int column, bool is_lower) {
    if (HERMITIAN && row == column) return from_real(real_part(a[row * COLUMNS + column]));
    if (HERMITIAN && (row > column) != is_lower) return conjugate(a[column * COLUMNS + row]);
    return a[row * COLUMNS + column];
}

/* Negative if an element is not finite. */
static inline REAL largest_element(global const T *a, bool is_lower) {
    REAL largest = 0;
    bool are_finite = true;
    for (int k = 0; k < ROWS * COLUMNS; k++) {
        T value = element(a, k / COLUMNS, k % COLUMNS, is_lower);
        largest = fmax(largest, larger_part(value)), are_finite &= is_finite(value);
    }
    return are_finite ? largest : -1;
}

static inline REAL sum_of_squares(local const T *x, int length) {
    REAL sum = 0;
    for (int k = 0; k < length; k++) sum += squared(x[k]);
    return sum;
}

static inline Pair pair_of(local const T *g, int p, int q) {
    Pair pair;
#if HERMITIAN
    pair.first = real_part(g[AT(p, p)]), pair.second = real_part(g[AT(q, q)]), pair.across = g[AT(p, q)];
#else
    pair.first = pair.second = 0, pair.across = 0;
    for (int row = 0; row < ROWS; row++) {
        T x = g[AT(row, p)], y = g[AT(row, q)];
        pair.first += squared(x), pair.second += squared(y), pair.across += times(conjugate(x), y);
    }
#endif
    return pair;
}

static inline bool is_diagonal(Pair pair, REAL across) {
    REAL first = sqrt(fabs(pair.first)), second = sqrt(fabs(pair.second));
    if (HERMITIAN) return across <= fmax(EPSILON * first * second, NEGLIGIBLE);
    return across <= EPSILON * sqrt((REAL)ROWS + 2) * first * second || fmin(first, second) <= NEGLIGIBLE;
}

static inline void turn(local T *x, local T *y, int length, int step, REAL cosine, T sine) {
#pragma unroll 4
    for (int k = 0; k < length * step; k += step) {
        T one = x[k], other = y[k];
        x[k] = cosine * one - times(conjugate(sine), other);
        y[k] = times(sine, one) + cosine * other;
    }
}

/* Whether this item's pair had to be rotated. */
static inline bool play_round(local T *g, local T *v, int round, int lane) {
    int seat = lane + COLUMNS % 2;
    int p = (round + seat) % ROUNDS, q = seat ? (round + ROUNDS - seat) % ROUNDS : ROUNDS;
    Pair pair = pair_of(g, p, q);
    REAL across = magnitude(pair.across), half_gap = (pair.second - pair.first) / 2;
    bool rotates = p != q && !is_diagonal(pair, across);
    REAL tangent = 0, cosine = 1;
    T sine = 0;
    if (rotates) {
        tangent = across / (half_gap + copysign(hypot(half_gap, across), half_gap));
        cosine = rsqrt(1 + tangent * tangent), sine = cosine * tangent * (pair.across / across);
        turn(g + AT(0, p), g + AT(0, q), ROWS, 1, cosine, sine);
        if (VECTORS) turn(v + p * STRIDE(COLUMNS), v + q * STRIDE(COLUMNS), COLUMNS, 1, cosine, sine);
    }
#if HERMITIAN
    barrier(CLK_LOCAL_MEM_FENCE);
    if (rotates) {
        turn(g + p, g + q, COLUMNS, STRIDE(ROWS), cosine, conjugate(sine));
        g[AT(p, p)] = from_real(pair.first - tangent * across), g[AT(p, q)] = 0;
        g[AT(q, q)] = from_real(pair.second + tangent * across), g[AT(q, p)] = 0;
    }
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    return rotates;
}

/* Rounding lets the length of a column of `v` drift from 1, and that of the column of `g` with it. */
static inline REAL finish_column(local const T *g, local T *v, int column) {
    local T *vector = v + column * STRIDE(COLUMNS);
    REAL correction = VECTORS ? rsqrt(sum_of_squares(vector, COLUMNS)) : 1;
    for (int row = 0; VECTORS && row < COLUMNS; row++) vector[row] *= correction;
    return HERMITIAN ? real_part(g[AT(column, column)])
                     : sqrt(sum_of_squares(g + AT(0, column), ROWS)) * correction;
}

/* Eigenvalues rise, and singular values fall. */
static inline int place_of(local const REAL *values, int column) {
    int place = 0;
    for (int k = 0; k < COLUMNS; k++)
        place += values[k] == values[column] ? k < column : (values[k] < values[column]) == HERMITIAN;
    return place;
}

/* An eigenvector becomes a column, and a right singular vector a conjugated row. */
static inline void store_vector(global T *vectors, int place, local const T *vector) {
    for (int k = 0; k < COLUMNS; k++)
        vectors[HERMITIAN ? k * COLUMNS + place : place * COLUMNS + k] =
            HERMITIAN ? vector[k] : conjugate(vector[k]);
}

/* `orthogonal` gets the left singular vectors, each times a positive number, or noise where the singular
 * value is zero. What is not wanted is not touched. */
kernel void jacobi(global const T *stack, long count, uchar is_lower, global int *info, global REAL *values,
                   global T *vectors, global T *orthogonal) {
    local T matrices[TEAMS][ROOM(ROWS, COLUMNS)], products[TEAMS][VECTORS ? ROOM(COLUMNS, COLUMNS) : 1];
    local REAL found[TEAMS][COLUMNS];
    local int last_busy_sweep;
    Member self = member_of(count);
    local T *g = matrices[self.team], *v = products[self.team];
    global const T *a = stack + self.matrix * (ROWS * COLUMNS);

    REAL largest = largest_element(a, is_lower);
    int exponent = exponent_of(largest);
    for (int k = self.lane; k < ROWS * COLUMNS; k += TEAM) {
        int row = k / COLUMNS, column = k % COLUMNS;
        g[AT(row, column)] = largest < 0 ? from_real(0) : ldexp(element(a, row, column, is_lower), -exponent);
        if (VECTORS && row < COLUMNS) v[column * STRIDE(COLUMNS) + row] = from_real(row == column);
    }
    if (self.stores && self.lane == 0) info[self.matrix] = largest < 0 ? -1 : 0;
    if (get_local_id(0) == 0) last_busy_sweep = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);

    bool is_busy;
    int sweep = 0;
    do {
        sweep++, is_busy = false;
        for (int round = 0; round < ROUNDS; round++) is_busy |= play_round(g, v, round, self.lane);
        if (is_busy) atomic_max(&last_busy_sweep, sweep);
        barrier(CLK_LOCAL_MEM_FENCE);
    } while (last_busy_sweep == sweep && sweep < MOST_SWEEPS);

    if (self.stores && is_busy) atomic_max(info + self.matrix, 1);
    /* PoCL 3.1 drops the last turn of this loop unless every item takes it. */
    for (int first = 0; first < COLUMNS; first += TEAM) {
        int column = first + self.lane;
        if (column < COLUMNS) found[self.team][column] = finish_column(g, v, column);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int column = self.lane; self.stores && column < COLUMNS; column += TEAM) {
        int place = place_of(found[self.team], column);
        values[self.matrix * COLUMNS + place] = ldexp(found[self.team][column], exponent);
        if (VECTORS)
            store_vector(vectors + self.matrix * (COLUMNS * COLUMNS), place, v + column * STRIDE(COLUMNS));
        for (int row = 0; VECTORS && !HERMITIAN && row < ROWS; row++)
            orthogonal[(self.matrix * ROWS + row) * COLUMNS + place] = g[AT(row, column)];
    }
}
