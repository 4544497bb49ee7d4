/* Scans each stretch of `length` neighbours on a GPU. A group takes one of a row's `tiles`, a team a slice of
 * that, and the team's items the runs of the slice in turn.
 *
 * Holes: LOOK_BACK, and those that scan_local.cl or vendor/scan_warps.cl fills. */

#define RUN_STEP (TEAM_SIZE * RUN_WIDTH)

#if !LOOK_BACK
/* An earlier pass has left the running fold at the end of each tile. */
RUN_INLINE Item tile_carry(global void *carries, uint tile, Item own) {
    return tile ? ((global const Item *)carries)[get_group_id(0) - 1] : neutral();
}
#endif

/* A run past the end repeats the tile's last whole one: no load waits for a branch, and only later items see
 * it. */
RUN_INLINE void produce_runs(const KernelOperands *o, FlatIndex tile_begin, FlatIndex first,
                             FlatIndex whole_end, FlatIndex end, ElementRun *runs) {
    if (RUN_WIDTH == 1 || tile_begin < whole_end) {
        FOR_UNROLLED (u, RUN_UNROLL)
            produce_run(o, min(first + u * RUN_STEP, whole_end - RUN_WIDTH), RUN_WIDTH, &runs[u]);
    } else {
        FOR_UNROLLED (u, RUN_UNROLL)
            FOR_UNROLLED (k, RUN_WIDTH) runs[u].items[k] = neutral();
    }
    if (RUN_WIDTH == 1 || whole_end == end || first + (RUN_UNROLL - 1) * RUN_STEP < whole_end) return;
#pragma unroll 1
    for (FlatIndex position = whole_end; position < end; position++) {
        ElementRun one;
        produce_run(o, position, 1, &one);
        FOR_UNROLLED (u, RUN_UNROLL)
            FOR_UNROLLED (k, RUN_WIDTH) {
                if (first + u * RUN_STEP + k == position) runs[u].items[k] = one.items[0];
            }
    }
}

RUN_INLINE void consume_runs(const KernelOperands *o, FlatIndex first, FlatIndex whole_end, FlatIndex end,
                             ElementRun *runs) {
    FOR_UNROLLED (u, RUN_UNROLL) {
        if (first + u * RUN_STEP < whole_end) consume_run(o, first + u * RUN_STEP, RUN_WIDTH, &runs[u]);
    }
    if (RUN_WIDTH == 1 || whole_end == end || first + (RUN_UNROLL - 1) * RUN_STEP < whole_end) return;
#pragma unroll 1
    for (FlatIndex position = whole_end; position < end; position++) {
        ElementRun one;
        bool mine = false;
        FOR_UNROLLED (u, RUN_UNROLL)
            FOR_UNROLLED (k, RUN_WIDTH) {
                if (first + u * RUN_STEP + k == position)
                    one.items[0] = runs[u].items[k], one.previous[0] = runs[u].previous[k], mine = true;
            }
        if (mine) consume_run(o, position, 1, &one);
    }
}

/* Makes each item the running fold within the team's slice, and returns the slice's. Each run's first
 * `previous` is the fold before it, except at the start of the slice. */
RUN_INLINE Item scan_slice(ElementRun *runs, int lane) {
    Item total = neutral();
    FOR_UNROLLED (u, RUN_UNROLL) {
        Item *items = runs[u].items;
        FOR_UNROLLED (k, RUN_WIDTH - 1) items[k + 1] = combine(items[k], items[k + 1]);
        const Item through = combine(total, team_scan(items[RUN_WIDTH - 1])), before = team_before(through);
        runs[u].previous[0] = lane ? before : total;
        total = team_last(through);
    }
    return total;
}

SKELETON void scan(KERNEL_PARAMETERS, global void *links, long length, long tiles) {
    local Item totals[TEAM_COUNT], carried;
    const KernelOperands o = KERNEL_OPERANDS;
    const int team = get_local_id(0) / TEAM_SIZE, lane = get_local_id(0) % TEAM_SIZE;
    const uint tile = (uint)get_group_id(0) % (uint)tiles, row = (uint)get_group_id(0) / (uint)tiles;
    const FlatIndex begin = row * length, end = begin + length, whole_end = end - length % RUN_WIDTH;
    const FlatIndex tile_begin = begin + (FlatIndex)tile * (GROUP_SIZE * RUN_UNROLL * RUN_WIDTH);
    const FlatIndex first = tile_begin + team * (RUN_UNROLL * RUN_STEP) + lane * RUN_WIDTH;

    ElementRun runs[RUN_UNROLL];
    produce_runs(&o, tile_begin, first, whole_end, end, runs);
    Item whole;
    const Item earlier = scan_teams(totals, scan_slice(runs, lane), &whole);
    if (team == 0) {
        const Item carry = tiles > 1 ? tile_carry(links, tile, whole) : neutral();
        if (lane == 0) carried = carry;
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); /* the sink may overwrite the input */

    const Item start = team ? combine(carried, earlier) : carried;
    FOR_UNROLLED (u, RUN_UNROLL) {
        const Item before = u || lane ? combine(start, runs[u].previous[0]) : start;
        FOR_UNROLLED (k, RUN_WIDTH) {
            runs[u].previous[k] = k ? runs[u].items[k - 1] : before;
            runs[u].items[k] = combine(before, runs[u].items[k]);
        }
    }
    consume_runs(&o, first, whole_end, end, runs);
}
