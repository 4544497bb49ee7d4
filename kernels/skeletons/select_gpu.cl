/* Packs the chosen items of pick/choice.cl together, on a GPU. Group k takes `part` elements a tile at a
 * time, and fills `kept` from `starts[k]` up to `starts[k + 1]`. It follows teams.cl. */

typedef struct {
    Value packed[2 * GROUP_SIZE * RUN_WIDTH];
    GroupSums sums;
} Shared;

/* Each item has two runs of `width`, and one scan counts both, in the halves of a word. Returns how many
 * values the tile has left in `packed`. */
RUN_INLINE uint pack_tile(const KernelOperands *o, FlatIndex begin, FlatIndex end, int width,
                          local Shared *shared) {
    ElementRun runs[2];
    uint counts = 0;
    FOR_UNROLLED (u, 2) {
        const FlatIndex position = begin + (u * GROUP_SIZE + ITEM) * width;
        produce_run(o, width > 1 ? position : min(position, end - 1), width, &runs[u]);
        if (width == 1 && position >= end) runs[u].items[0].chosen = 0;
    }
    FOR_UNROLLED (u, 2)
        FOR_RUN (k, width) counts += runs[u].items[k].chosen << 16 * u;
    const uint before = sum_before(counts, &shared->sums), totals = sum_of_all(&shared->sums);
    FOR_UNROLLED (u, 2) {
        uint slot = u ? (totals & 0xffff) + (before >> 16) : before & 0xffff;
        FOR_RUN (k, width)
            if (runs[u].items[k].chosen) shared->packed[slot++] = runs[u].items[k].value;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return (totals & 0xffff) + (totals >> 16);
}

RUN_INLINE uint write_packed(global Value *kept, uint count, uint room, local const Shared *shared) {
    count = min(count, room);
    for (uint slot = ITEM; slot < count; slot += GROUP_SIZE) kept[slot] = shared->packed[slot];
    return count;
}

SKELETON void pack(KERNEL_PARAMETERS, global Value *kept, global const long *starts, long size, long part) {
    local Shared shared;
    const KernelOperands o = KERNEL_OPERANDS;
    const int tile = 2 * GROUP_SIZE * RUN_WIDTH;
    const uint full = starts[get_group_id(0) + 1] - starts[get_group_id(0)];
    const FlatIndex begin = get_group_id(0) * part, end = full ? min(size, begin + part) : begin;
    FlatIndex position = begin;
    uint filled = 0;
    kept += starts[get_group_id(0)];
    for (; position + tile <= end; position += tile)
        filled += write_packed(kept + filled, pack_tile(&o, position, end, RUN_WIDTH, &shared), full - filled,
                               &shared);
    for (; position < end; position += 2 * GROUP_SIZE)
        filled +=
            write_packed(kept + filled, pack_tile(&o, position, end, 1, &shared), full - filled, &shared);
}
