/* Matrix products on a GPU, after product_parts.cl and a unit. A group goes through one part of the depth in
 * steps. While it multiplies one step's slabs in local memory, the next are on their way to registers. Then
 * its sums go through local memory, so that each item finishes neighbouring results.
 *
 * Holes: Operand, as stored, and Sum, Sum2, Sum4; TILE_ROWS, TILE_COLUMNS, TILE_DEPTH, PATCH_ROWS,
 * PATCH_COLUMNS; RIGHT_STAGES, 1 or 2; LEFT_BY_DEPTH, RIGHT_BY_DEPTH; LEFT_RUN, RIGHT_RUN and RESULT_RUN,
 * each 1 or RUN_WIDTH. `produce_run` gives the left operand as out0, and `produce_right` the right, out1. */

#define CHUNKS(side) (side * TILE_DEPTH / RUN_WIDTH)
#define OWN_CHUNKS(side) ((CHUNKS(side) + GROUP_SIZE - 1) / GROUP_SIZE)
#define BAND_RUNS (16 * PATCH_COLUMNS / RESULT_RUN / 32) /* for each item */
#define TILES_TOGETHER 16 /* down the result, so that groups that run at once share operands in the cache */

/* What a group reads of one operand. */
typedef struct {
    FlatIndex origin;      /* the matrix's first position */
    FlatIndex first, side; /* the tile's first row or column, and how many the matrix has */
    FlatIndex end, depth;  /* of the part, and of the matrix */
} Strip;

typedef struct {
    Staged left[STAGED_SIZE(TILE_ROWS, LEFT_BY_DEPTH)];
    Staged right[RIGHT_STAGES][STAGED_SIZE(TILE_COLUMNS, RIGHT_BY_DEPTH)];
} Slabs;

typedef Sum Band[16][PATCH_COLUMNS + 8];

/* Operands */

RUN_INLINE Chunk read_run(const KernelOperands *o, Slab slab, FlatIndex position, int count) {
    ElementRun run;
    Chunk chunk;
    if (slab.is_right)
        produce_right(o, position, count, &run);
    else
        produce_run(o, position, count, &run);
    if (count == 1)
        chunk.at[0] = slab.is_right ? run.out1.at[0] : run.out0.at[0];
    else
        chunk.word = slab.is_right ? run.out1.words[0] : run.out0.words[0];
    return chunk;
}

/* What would lie beyond the strip is read at its edge. */
RUN_INLINE Chunk read_at(const KernelOperands *o, Slab slab, Strip strip, FlatIndex side, FlatIndex depth,
                         int count) {
    side = min(side, strip.side - (slab.by_depth ? 1 : count));
    depth = min(depth, strip.end - (slab.by_depth ? count : 1));
    const FlatIndex position = slab.by_depth ? side * strip.depth + depth : depth * strip.side + side;
    return read_run(o, slab, strip.origin + position, count);
}

/* The line of an item's chunk in a slab, and its place along it. */
RUN_INLINE int2 locate_chunk(Slab slab, int own) {
    const uint in_line = slab.line_length / RUN_WIDTH, item = get_local_id(0);
    if (in_line > GROUP_SIZE)
        return (int2)(own / (in_line / GROUP_SIZE), (own * GROUP_SIZE + item) % in_line * RUN_WIDTH);
    return (int2)(own * (GROUP_SIZE / in_line) + item / in_line, item % in_line * RUN_WIDTH);
}

RUN_INLINE void fetch_slab(const KernelOperands *o, Slab slab, Strip strip, FlatIndex at, Chunk *chunks) {
    FOR_UNROLLED (own, OWN_CHUNKS(slab.side)) {
        const int2 place = locate_chunk(slab, own);
        const FlatIndex side = strip.first + (slab.by_depth ? place.x : place.y);
        const FlatIndex depth = at + (slab.by_depth ? place.y : place.x);
        if (slab.is_wide) {
            chunks[own] = read_at(o, slab, strip, side, depth, RUN_WIDTH);
            continue;
        }
        FOR_UNROLLED (k, RUN_WIDTH)
            chunks[own].at[k] =
                read_at(o, slab, strip, side + k * !slab.by_depth, depth + k * slab.by_depth, 1).at[0];
    }
}

/* Zeros take the place of what lies more than `room` deep. */
RUN_INLINE void stage_slab(local Staged *to, Slab slab, FlatIndex room, const Chunk *chunks, float *peak) {
    FOR_UNROLLED (own, OWN_CHUNKS(slab.side)) {
        const int2 place = locate_chunk(slab, own);
        Chunk chunk = chunks[own];
        if (slab.is_wide || !slab.by_depth)
            chunk.word = (slab.by_depth ? place.y : place.x) < room ? chunk.word : (uint4)0;
        else
            FOR_UNROLLED (k, RUN_WIDTH) chunk.at[k] = place.y + k < room ? chunk.at[k] : 0;
        if (CHUNKS(slab.side) >= GROUP_SIZE || get_local_id(0) < CHUNKS(slab.side))
            stage_chunk(to, slab, place.x, place.y, chunk, peak);
    }
}

/* Results */

/* One sum with no help from the unit. Only a unit for float32 has doubts. */
RUN_INLINE Sum sum_plainly(const KernelOperands *o, Strip left, Strip right, FlatIndex at, FlatIndex row,
                           FlatIndex column) {
    Sum sum = 0;
#pragma unroll 1
    for (; at < left.end; at++)
        sum = fma((Sum)read_at(o, LEFT_SLAB, left, row, at, 1).at[0],
                  (Sum)read_at(o, RIGHT_SLAB, right, column, at, 1).at[0], sum);
    return sum;
}

/* Moves the top 16 rows of a patch to local memory, and the others up. */
RUN_INLINE void take_band(local Band *band, PatchSums sums) {
    FOR_UNROLLED (j, BLOCKS_ACROSS) {
        *(local Sum2 *)&(*band)[LANE_ROW][LANE_COLUMN + 8 * j] = sums[0][j].lo;
        *(local Sum2 *)&(*band)[LANE_ROW + 8][LANE_COLUMN + 8 * j] = sums[0][j].hi;
        FOR_UNROLLED (i, BLOCKS_DOWN - 1) sums[i][j] = sums[i + 1][j];
    }
}

/* The row and column of an item's run in its patch's band. */
RUN_INLINE int2 locate_run(int own) {
    const uint run = own * 32 + LANE;
    return (int2)(run / (PATCH_COLUMNS / RESULT_RUN), run % (PATCH_COLUMNS / RESULT_RUN) * RESULT_RUN);
}

RUN_INLINE void finish_at(const KernelOperands *o, local Band *band, int2 place, FlatIndex position,
                          ElementRun *run) {
    FOR_UNROLLED (k, RESULT_RUN) run->items[k] = (*band)[place.x][place.y + k];
    finish_run(o, position, RESULT_RUN, run);
}

/* A band that lies within the result. An item issues the loads of several runs before its first store. */
RUN_INLINE void finish_whole_band(const KernelOperands *o, local Band *band, FlatIndex corner,
                                  FlatIndex columns) {
#define TOGETHER (RUN_UNROLL < BAND_RUNS ? RUN_UNROLL : BAND_RUNS)
#define POSITION(own) (corner + locate_run(own).x * columns + locate_run(own).y)
#pragma unroll 1
    for (int done = 0; done < BAND_RUNS; done += TOGETHER) {
        ElementRun runs[TOGETHER];
        FOR_UNROLLED (u, TOGETHER) finish_at(o, band, locate_run(done + u), POSITION(done + u), &runs[u]);
        FOR_UNROLLED (u, TOGETHER) deliver_run(o, POSITION(done + u), RESULT_RUN, &runs[u]);
    }
}

/* Any other, which begins at (top, first) of the matrix whose first position is `origin`. */
RUN_INLINE void finish_band(const KernelOperands *o, local Band *band, Strip left, Strip right,
                            FlatIndex begin, FlatIndex origin, FlatIndex top, FlatIndex first, int doubt) {
#pragma unroll 1
    for (int own = 0; own < BAND_RUNS; own++) {
        const int2 place = locate_run(own);
        const FlatIndex row = top + place.x, column = first + place.y;
        if (row >= left.side || column >= right.side) continue;
#pragma unroll 1
        for (int k = 0; k < RESULT_RUN && doubt != DOUBT_NONE; k++)
            if (doubt == DOUBT_ALL || !isfinite((*band)[place.x][place.y + k]))
                (*band)[place.x][place.y + k] = sum_plainly(o, left, right, begin, row, column + k);
        ElementRun run;
        finish_at(o, band, place, origin + row * right.side + column, &run);
        deliver_run(o, origin + row * right.side + column, RESULT_RUN, &run);
    }
}

/* The results are (parts, count, rows, columns). */
SKELETON void product(KERNEL_PARAMETERS, long count, long rows, long columns, long depth, long part) {
    const KernelOperands o = KERNEL_OPERANDS;
    local union {
        Slabs slabs;
        Band bands[GROUP_SIZE / 32];
        uint4 alignment;
    } shared;

    const uint down = (rows + TILE_ROWS - 1) / TILE_ROWS,
               across = (columns + TILE_COLUMNS - 1) / TILE_COLUMNS;
    const uint matrix = (uint)get_group_id(0) / (down * across),
               tile = (uint)get_group_id(0) % (down * across);
    const uint first_down = tile / across / TILES_TOGETHER * TILES_TOGETHER,
               rest = tile - first_down * across;
    const uint height = min(down - first_down, (uint)TILES_TOGETHER);
    const FlatIndex batch = matrix % (uint)count, begin = matrix / (uint)count * part,
                    end = min(begin + part, depth);
    const Strip left = {batch * rows * depth, (FlatIndex)(first_down + rest % height) * TILE_ROWS, rows, end,
                        depth};
    const Strip right = {batch * columns * depth, (FlatIndex)(rest / height) * TILE_COLUMNS, columns, end,
                         depth};

    PatchSums sums;
    FOR_UNROLLED (i, BLOCKS_DOWN)
        FOR_UNROLLED (j, BLOCKS_ACROSS) sums[i][j] = 0;
    Chunk lefts[OWN_CHUNKS(TILE_ROWS)], rights[OWN_CHUNKS(TILE_COLUMNS)];
    float left_peak = 0, right_peak = 0;
#define FETCH(at) fetch_slab(&o, LEFT_SLAB, left, at, lefts), fetch_slab(&o, RIGHT_SLAB, right, at, rights)
#define STAGE_LEFT(at) stage_slab(shared.slabs.left, LEFT_SLAB, end - at, lefts, &left_peak)
#define STAGE_RIGHT(at, turn) stage_slab(shared.slabs.right[turn], RIGHT_SLAB, end - at, rights, &right_peak)
    FETCH(begin);
    STAGE_LEFT(begin);
    STAGE_RIGHT(begin, 0);

    /* NVIDIA's compiler delays a load whose use is beyond a branch, but not past a barrier. So the fetch
     * comes before the barrier, in the last step too. A second stage can be filled while others still
     * multiply. */
    uint turn = 0;
#pragma unroll 1
    for (FlatIndex at = begin + TILE_DEPTH;; at += TILE_DEPTH, turn ^= RIGHT_STAGES - 1) {
        FETCH(at);
        barrier(CLK_LOCAL_MEM_FENCE);
        multiply_slabs(sums, shared.slabs.left, shared.slabs.right[turn]);
        if (RIGHT_STAGES == 2) STAGE_RIGHT(at, turn ^ 1);
        if (at >= end) break;
        barrier(CLK_LOCAL_MEM_FENCE);
        STAGE_LEFT(at);
        if (RIGHT_STAGES == 1) STAGE_RIGHT(at, 0);
    }

    const int doubt = find_doubt(left_peak, right_peak);
    const FlatIndex origin = matrix * rows * columns, first = right.first + PATCH_LEFT;
    local Band *band = &shared.bands[PATCH];
#pragma unroll 1
    for (int block = 0; block < BLOCKS_DOWN; block++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        take_band(band, sums);
        barrier(CLK_LOCAL_MEM_FENCE);
        const FlatIndex top = left.first + PATCH_TOP + 16 * block;
        if (doubt == DOUBT_NONE && top + 16 <= left.side && first + PATCH_COLUMNS <= right.side)
            finish_whole_band(&o, band, origin + top * right.side + first, right.side);
        else
            finish_band(&o, band, left, right, begin, origin, top, first, doubt);
    }
}
