/* The product of a sparse matrix and a dense one, in tiles of equal work. The entries of each row and then
 * its end are the steps of one path, which is cut every TILE steps, as in Merrill and Garland's merge-based
 * product. `multiply`, of walk.cl or stage.cl, writes the rows that end in a tile, and a carry for the row
 * that goes on. `add_carries` completes those, in an order that depends on the matrix alone.
 *
 * A row of a dense matrix is `lanes` runs. `columns` and `row_starts` count from 1, and all else from 0.
 *
 * Holes: VALUE, an entry's type; IS_COMPLEX; RUN, a vector of its real type; INDEX; TILE; GROUP. */

typedef VALUE Value;
typedef RUN Run;
typedef INDEX Index;

#define GROUP_KERNEL __attribute__((reqd_work_group_size(GROUP, 1, 1)))

enum { SHORT_CHAIN = 32, PARTIAL_SUMS = 128 };

static inline Run times(Value value, Run run) {
#if IS_COMPLEX
    Run turned;
    turned.even = -run.odd;
    turned.odd = run.even;
    return value.x * run + value.y * turned;
#else
    return value * run;
#endif
}

static inline Run sum_of_local(local const Run *terms, int begin, int end) {
    Run sum = 0;
    for (int k = begin; k < end; k++) sum += terms[k];
    return sum;
}

typedef struct {
    long first_row, first_entry;
    int ends, entries;
} Tile;

static inline Tile tile_at(global const Index *cuts, long steps, long number) {
    const long first_step = number * TILE, first_row = cuts[number];
    const int ends = cuts[number + 1] - first_row;
    return (Tile){first_row, first_step - first_row, ends, min(steps - first_step, (long)TILE) - ends};
}

/* For each tile, and the end of the path: how many rows end before it. */
kernel GROUP_KERNEL void find_cuts(global Index *cuts, global const Index *row_starts, long rows,
                                   long tiles) {
    const long number = get_global_id(0);
    if (number > tiles) return;
    long low = 0, high = rows;
    while (low < high) {
        const long row = (low + high) / 2;
        if (row_starts[row + 1] - 1 + row < number * TILE)
            low = row + 1;
        else
            high = row;
    }
    cuts[number] = low;
}

/* The carries from `begin` to `end` belong to one run of the result. */
typedef struct {
    long begin, end, target;
} Chain;

/* Those of the first row that ends in a tile. `place` is that of the tile's own carry. */
static inline Chain chain_before(global const Index *row_starts, global const Index *cuts, long tiles,
                                 long lanes, long place) {
    const long lane = place / tiles, number = place % tiles, row = cuts[number];
    if (lane >= lanes || cuts[number + 1] == row) return (Chain){0, 0, 0};
    return (Chain){lane * tiles + (row_starts[row] - 1 + row) / TILE, place, row * lanes + lane};
}

static inline Run sum_of_carries(global const Run *carries, long begin, long end, int step) {
    Run sum = 0;
    for (long k = begin; k < end; k += step) sum += carries[k];
    return sum;
}

/* An item adds a short chain by itself, and its group then takes each long one together. */
kernel GROUP_KERNEL void add_carries(global Run *y, global const Run *carries, global const Index *row_starts,
                                     global const Index *cuts, long tiles, long lanes) {
    local Run partial[PARTIAL_SUMS];
    local int owners[GROUP], owner_count;
    const int self = get_local_id(0);
    const long first = get_group_id(0) * GROUP;
    if (self == 0) owner_count = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const Chain own = chain_before(row_starts, cuts, tiles, lanes, first + self);
    if (own.end - own.begin > SHORT_CHAIN)
        owners[atomic_inc(&owner_count)] = self;
    else if (own.end > own.begin)
        y[own.target] += sum_of_carries(carries, own.begin, own.end, 1);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = 0; k < owner_count; k++) {
        const Chain chain = chain_before(row_starts, cuts, tiles, lanes, first + owners[k]);
        for (int part = self; part < PARTIAL_SUMS; part += GROUP)
            partial[part] = sum_of_carries(carries, chain.begin + part, chain.end, PARTIAL_SUMS);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (self == 0) y[chain.target] += sum_of_local(partial, 0, PARTIAL_SUMS);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
