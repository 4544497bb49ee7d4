/* Linear systems that fit in local memory, after scalars.cl. A team has an item for each row of its matrix,
 * and for each column as it loads and stores. A team past the end repeats the last system, and stores
 * nothing. Holes: TEAM, at least the matrices' side; TEAMS, how many a group has; SIDES, how many right-hand
 * sides a team takes. */

typedef T Rows[TEAM][(TEAM + SIDES) | 1];

/* A stack of matrices, with strides in elements. */
#define STACK(name) \
    global const T *name, long name##_offset, long name##_matrix, long name##_row, long name##_column
#define LOAD(rows, first, name, system, n, column, columns) \
    for (int row = 0; row < (n) && LANE < (columns); row++) \
    rows[row][first + LANE] =                               \
        name[name##_offset + system * name##_matrix + row * name##_row + (column + LANE) * name##_column]

#define LANE ((int)get_local_id(0) % TEAM)
#define OWN_TEAM ((int)get_local_id(0) / TEAM)
#define SMALL kernel __attribute__((reqd_work_group_size(TEAM * TEAMS, 1, 1)))

/* Leaves the matrix upper triangular, but for what lies below the diagonal. Gives the pivoting's sign. */
static inline int eliminate(local Rows rows, int n, int width) {
    int sign = 1;
    for (int k = 0; k < n - 1; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        int best = k;
        REAL largest = 0;
        for (int row = k; row < n; row++) {
            const REAL size = larger_part(rows[row][k]);
            if (size > largest) best = row, largest = size;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int column = k + LANE; column < width && best != k; column += TEAM) {
            const T moved = rows[k][column];
            rows[k][column] = rows[best][column], rows[best][column] = moved;
        }
        if (best != k) sign = -sign;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (LANE > k && LANE < n && !is_zero(rows[k][k])) {
            const T factor = over(rows[LANE][k], rows[k][k]);
            for (int column = k + 1; column < width; column++)
                rows[LANE][column] -= times(factor, rows[k][column]);
        }
    }
    return sign;
}

static inline void substitute_back(local Rows rows, int n, int width) {
    for (int k = n - 1; k >= 0; k--) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (n + LANE < width) rows[k][n + LANE] = over(rows[k][n + LANE], rows[k][k]);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int column = n; column < width && LANE < k; column++)
            rows[LANE][column] -= times(rows[LANE][k], rows[k][column]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* A team takes one system and one share of its `sides`. With `is_upper` nothing below the diagonal counts,
 * and with `is_unit` the diagonal is ones. */
SMALL void solve(global T *x, global int *info, STACK(a), STACK(b), long count, long side, long sides,
                 long is_upper, long is_unit) {
    local Rows all[TEAMS];
    const long team = (long)get_group_id(0) * TEAMS + OWN_TEAM, shares = (sides + SIDES - 1) / SIDES;
    const long own = shares == 1 ? team : team / shares, system = min(own, count - 1);
    const long first = (team - own * shares) * SIDES;
    const int n = side, columns = min((long)SIDES, sides - first);
    LOAD(all[OWN_TEAM], 0, a, system, n, 0, n);
    LOAD(all[OWN_TEAM], n, b, system, n, first, columns);
    if (is_unit && LANE < n) all[OWN_TEAM][LANE][LANE] = from_real(1);
    eliminate(all[OWN_TEAM], is_upper ? 0 : n, n + columns);
    substitute_back(all[OWN_TEAM], n, n + columns);
    if (own >= count || LANE >= columns) return;
    bool is_singular = false;
    for (int row = 0; row < n; row++) {
        x[(system * n + row) * sides + first + LANE] = all[OWN_TEAM][row][n + LANE];
        is_singular |= is_zero(all[OWN_TEAM][row][row]);
    }
    if (first + LANE == 0) info[system] = is_singular;
}

/* The product of a matrix's pivots is its determinant. */
SMALL void find_pivots(global T *pivots, STACK(a), long count, long side) {
    local Rows all[TEAMS];
    const long own = (long)get_group_id(0) * TEAMS + OWN_TEAM, system = min(own, count - 1);
    const int n = side;
    LOAD(all[OWN_TEAM], 0, a, system, n, 0, n);
    const int sign = eliminate(all[OWN_TEAM], n, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (own < count && LANE < n)
        pivots[system * n + LANE] = all[OWN_TEAM][LANE][LANE] * (REAL)(LANE ? 1 : sign);
}

/* Where the matrix is not positive definite, its factor's diagonal is not all positive. */
SMALL void cholesky(global T *l, STACK(a), long count, long side) {
    local Rows all[TEAMS];
    const long own = (long)get_group_id(0) * TEAMS + OWN_TEAM, system = min(own, count - 1);
    const int n = side;
#define rows all[OWN_TEAM]
    LOAD(rows, 0, a, system, n, 0, n);
    for (int k = 0; k < n; k++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const bool takes_part = LANE >= k && LANE < n;
        T rest = takes_part ? rows[LANE][k] : from_real(0);
        for (int j = 0; j < k && takes_part; j++) rest -= times(rows[LANE][j], conjugate(rows[k][j]));
        if (LANE == k) rows[k][k] = from_real(sqrt(real_part(rest)));
        barrier(CLK_LOCAL_MEM_FENCE);
        if (takes_part && LANE > k) rows[LANE][k] = rest / real_part(rows[k][k]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int row = 0; row < n && own < count && LANE < n; row++)
        l[(system * n + row) * n + LANE] = LANE <= row ? rows[row][LANE] : from_real(0);
#undef rows
}
