/* QR by Householder's reflections, with LAPACK's signs, after small_matrices.cl. The items of a team take the
 * columns in turn.
 * Holes: INNER, the rows of R and the columns of Q; WITH_R and WITH_Q, which are wanted. Without R, Q is the
 * one that goes with a positive diagonal. */

#define STEPS (ROWS < COLUMNS ? ROWS : COLUMNS)
#define AT(row, column) (STRIDE(ROWS) * (column) + (row))

/* Finds the reflection I - tau v v* whose adjoint clears `x` after its first element, and gives tau. That
 * element becomes R's, and the others v's, whose first is 1. NaN passes on to R. */
static inline T make_reflector(local T *x, int length) {
    REAL largest = 0, rest = 0;
    for (int k = 0; k < length; k++) largest = fmax(largest, larger_part(x[k]));
    int exponent = exponent_of(largest);
    for (int k = 1; k < length; k++) x[k] = ldexp(x[k], -exponent), rest += squared(x[k]);
    T first = ldexp(x[0], -exponent);
    if (rest == 0 && is_real(first)) return from_real(0);
    REAL diagonal = -copysign(sqrt(squared(first) + rest), real_part(first));
    T gap = first - from_real(diagonal), factor = conjugate(gap) / squared(gap);
    for (int k = 1; k < length; k++) x[k] = times(x[k], factor);
    x[0] = from_real(ldexp(diagonal, exponent));
    return -gap / diagonal;
}

static inline void reflect(local T *x, local const T *v, int length, T tau) {
    T along = x[0];
#pragma unroll 4
    for (int k = 1; k < length; k++) along += times(conjugate(v[k]), x[k]);
    along = times(tau, along);
    x[0] -= along;
#pragma unroll 4
    for (int k = 1; k < length; k++) x[k] -= times(v[k], along);
}

static inline void make_column_of_q(local T *x, local const T *a, local const T *taus, int column) {
    REAL sign = !WITH_R && column < STEPS && real_part(a[AT(column, column)]) < 0 ? -1 : 1;
    for (int row = 0; row < ROWS; row++) x[row] = from_real(row == column ? sign : 0);
    for (int step = STEPS - 1; step >= 0; step--)
        if (step <= column) reflect(x + step, a + AT(step, step), ROWS - step, taus[step]);
}

/* What is not wanted is not touched. */
kernel void householder(global const T *stack, long count, global int *info, global T *r, global T *q) {
    local T matrices[TEAMS][ROOM(ROWS, COLUMNS)], bases[TEAMS][WITH_Q ? ROOM(ROWS, INNER) : 1];
    local T all_taus[TEAMS][STEPS];
    Member self = member_of(count);
    local T *a = matrices[self.team], *taus = all_taus[self.team];

    bool are_finite = true;
    for (int k = self.lane; k < ROWS * COLUMNS; k += TEAM) {
        T value = stack[self.matrix * (ROWS * COLUMNS) + k];
        a[AT(k / COLUMNS, k % COLUMNS)] = value, are_finite &= is_finite(value);
    }
    if (self.stores && self.lane == 0) info[self.matrix] = 0;
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (self.stores && !are_finite) atomic_min(info + self.matrix, -1);

    for (int step = 0; step < STEPS; step++) {
        if (step % TEAM == self.lane) taus[step] = make_reflector(a + AT(step, step), ROWS - step);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int column = self.lane; column < COLUMNS; column += TEAM)
            if (column > step)
                reflect(a + AT(step, column), a + AT(step, step), ROWS - step, conjugate(taus[step]));
    }

    for (int column = self.lane; WITH_Q && column < INNER; column += TEAM)
        make_column_of_q(bases[self.team] + AT(0, column), a, taus, column);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = self.lane; WITH_R && self.stores && k < INNER * COLUMNS; k += TEAM) {
        int row = k / COLUMNS, column = k % COLUMNS;
        r[self.matrix * (INNER * COLUMNS) + k] = row <= column ? a[AT(row, column)] : from_real(0);
    }
    for (int k = self.lane; WITH_Q && self.stores && k < ROWS * INNER; k += TEAM)
        q[self.matrix * (ROWS * INNER) + k] = bases[self.team][AT(k / INNER, k % INNER)];
}
