/* The steps of a blocked LU factorisation that pivot, after scalars.cl. Each matrix has `n` rows and
 * `columns` columns, and lies by columns. Holes: GROUP, its size; WIDTH, of a panel, which divides that;
 * ROWS, how many of its rows each item holds in registers. */

#define TEAM (GROUP < 16 ? GROUP : 16)

typedef struct {
    REAL size;
    int place;
} Candidate;

static inline Candidate better(Candidate a, Candidate b) {
    return b.size > a.size ? b : a;
}

static inline Candidate best_in_group(Candidate own, local Candidate *all, local Candidate *leaders) {
    const int item = get_local_id(0);
    all[item] = own;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < TEAM) {
        FOR_UNROLLED (k, GROUP / TEAM) own = better(own, all[item + k * TEAM]);
        leaders[item] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = leaders[0];
    FOR_UNROLLED (k, TEAM) own = better(own, leaders[k]);
    return own;
}

/* A group factorises the panel that begins at (first, first) of one matrix. Each step stores one column, and
 * shifts the others in their registers, so that the next comes first. Rows change only their `places`.
 *
 * It leaves 2 * WIDTH `moves`: the row that belongs in each of the top places, and then the place of each top
 * row. Each exchange flips the matrix's sign. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
factor_panel(global T *matrices, global int *moves, global int *signs, long n, long columns, long first) {
    local Candidate all[GROUP], leaders[TEAM];
    local T leads[ROWS][WIDTH]; /* with one for all, the compiler would index the registers */
    local int chosen;
    const int item = get_local_id(0), height = n - first, width = min(height, WIDTH);
    global T *column = matrices + (get_group_id(0) * columns + first) * n + first + item;
    T rows[ROWS][WIDTH];
    int places[ROWS], sign = 1;
    FOR_UNROLLED (r, ROWS) {
        places[r] = item + r * GROUP < height ? item + r * GROUP : -1;
        FOR_UNROLLED (j, WIDTH)
            rows[r][j] = places[r] >= 0 ? column[min(j, width - 1) * n + r * GROUP] : from_real(0);
    }

#pragma unroll 1
    for (int k = 0; k < width; k++, column += n) {
        Candidate best = {-1, k};
        FOR_UNROLLED (r, ROWS) {
            const REAL size = is_finite(rows[r][0]) ? larger_part(rows[r][0]) : INFINITY;
            best = better(best, (Candidate){places[r] >= k ? size : -1, places[r]});
        }
        best = best_in_group(best, all, leaders);
        FOR_UNROLLED (r, ROWS) {
            if (places[r] == best.place) {
                FOR_UNROLLED (j, WIDTH) leads[r][j] = rows[r][j];
                chosen = r;
            }
            places[r] = places[r] == best.place ? k : places[r] == k ? best.place : places[r];
        }
        if (best.place != k) sign = -sign;
        barrier(CLK_LOCAL_MEM_FENCE);
        local const T *lead = leads[chosen];
        FOR_UNROLLED (r, ROWS) {
            const bool is_below = places[r] > k && best.size > 0;
            const T factor = is_below ? over(rows[r][0], lead[0]) : from_real(0);
            if (places[r] >= 0) column[r * GROUP] = is_below ? factor : rows[r][0];
            FOR_UNROLLED (j, WIDTH - 1) rows[r][j] = rows[r][j + 1] - times(factor, lead[j + 1]);
        }
    }

    moves += get_group_id(0) * 2 * WIDTH;
    FOR_UNROLLED (r, ROWS) {
        if (places[r] >= 0 && places[r] < WIDTH) moves[places[r]] = item + r * GROUP;
    }
    if (item < width) moves[WIDTH + item] = places[0];
    if (item == 0) signs[get_group_id(0)] = first ? sign * signs[get_group_id(0)] : sign;
}

/* Makes a panel's moves in every column. An item takes one top row of one column. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
move_rows(global T *matrices, global const int *moves, long n, long columns, long first, long count) {
    const long line = get_global_id(0) / WIDTH, matrix = line / columns;
    const int row = get_global_id(0) % WIDTH;
    const bool is_moved = matrix < count && first + row < n;
    global T *top = matrices + line * n + first;
    moves += matrix * 2 * WIDTH;
    const T arriving = is_moved ? top[moves[row]] : from_real(0),
            leaving = is_moved ? top[row] : from_real(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (!is_moved) return;
    top[row] = arriving;
    if (moves[WIDTH + row] >= WIDTH) top[moves[WIDTH + row]] = leaving;
}
