/* The steps of a blocked LU factorisation that pivot, after scalars.cl. Each matrix has `n` rows and
 * `columns` columns, and lies by columns. Holes: GROUP, its size; WIDTH, of a panel; ROWS, how many of its
 * rows each item holds in registers. */

#define TEAM (GROUP < 16 ? GROUP : 16)
#define FOR_ALL(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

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
        FOR_ALL(k, GROUP / TEAM) own = better(own, all[item + k * TEAM]);
        leaders[item] = own;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = leaders[0];
    FOR_ALL(k, TEAM) own = better(own, leaders[k]);
    return own;
}

/* A group factorises the panel that begins at (first, first) of one matrix. Rows stay in their registers and
 * change only their `places`; and each step rotates their columns, so that the one it works on comes first.
 *
 * It leaves 2 * WIDTH `moves`: the row that each of the top rows came from, and then where each went. Each
 * exchange flips the matrix's sign. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
factor_panel(global T *matrices, global int *moves, global int *signs, long n, long columns, long first) {
    local Candidate all[GROUP], leaders[TEAM];
    local T lead[WIDTH];
    global T *panel = matrices + (get_group_id(0) * columns + first) * n + first;
    const int item = get_local_id(0), height = n - first;
    T rows[ROWS][WIDTH];
    int places[ROWS], sign = 1;
    FOR_ALL(r, ROWS) {
        places[r] = item + r * GROUP < height ? item + r * GROUP : -1;
        FOR_ALL(j, WIDTH) rows[r][j] = places[r] >= 0 && j < height ? panel[j * n + places[r]] : from_real(0);
    }

#pragma unroll 1
    for (int k = 0; k < WIDTH; k++) {
        Candidate best = {-1, k};
        FOR_ALL(r, ROWS) {
            const REAL size = is_finite(rows[r][0]) ? larger_part(rows[r][0]) : INFINITY;
            best = better(best, (Candidate){places[r] >= k ? size : -1, places[r]});
        }
        best = best_in_group(best, all, leaders);
        FOR_ALL(r, ROWS) {
            if (places[r] == best.place)
                FOR_ALL(j, WIDTH) lead[j] = j + k < WIDTH ? rows[r][j] : from_real(0);
            places[r] = places[r] == best.place ? k : places[r] == k ? best.place : places[r];
        }
        if (best.place != k) sign = -sign;
        barrier(CLK_LOCAL_MEM_FENCE);
        FOR_ALL(r, ROWS) {
            const bool is_below = places[r] > k && best.size > 0;
            const T kept = is_below ? over(rows[r][0], lead[0]) : rows[r][0],
                    factor = is_below ? kept : from_real(0);
            FOR_ALL(j, WIDTH - 1) rows[r][j] = rows[r][j + 1] - times(factor, lead[j + 1]);
            rows[r][WIDTH - 1] = kept;
        }
    }

    barrier(CLK_GLOBAL_MEM_FENCE);
    moves += get_group_id(0) * 2 * WIDTH;
    FOR_ALL(r, ROWS) {
        if (places[r] < 0) continue;
        FOR_ALL(j, WIDTH) if (j < height) panel[j * n + places[r]] = rows[r][j];
        if (places[r] < WIDTH) moves[places[r]] = item + r * GROUP;
        if (item + r * GROUP < WIDTH) moves[WIDTH + item + r * GROUP] = places[r];
    }
    if (item == 0) signs[get_group_id(0)] = first ? sign * signs[get_group_id(0)] : sign;
}

/* Makes a panel's moves in every other column. An item takes one top row of one column. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
move_rows(global T *matrices, global const int *moves, long n, long columns, long first, long count) {
    const long line = get_global_id(0) / WIDTH, matrix = line / columns, column = line % columns;
    const int row = get_global_id(0) % WIDTH;
    const bool is_moved =
        matrix < count && first + row < n && (column < first || column >= min(first + WIDTH, n));
    global T *top = matrices + line * n + first;
    moves += matrix * 2 * WIDTH;
    const T arriving = is_moved ? top[moves[row]] : from_real(0),
            leaving = is_moved ? top[row] : from_real(0);
    barrier(CLK_GLOBAL_MEM_FENCE);
    if (!is_moved) return;
    top[row] = arriving;
    if (moves[WIDTH + row] >= WIDTH) top[moves[WIDTH + row]] = leaving;
}
