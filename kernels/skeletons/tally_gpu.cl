/* Adds up the items of pick/run_sum.cl by their keys, on a GPU. Each group takes `part` elements, and tables
 * are `pitch` apart. `copies` is a power of two.
 *
 * With TALLY_ON_CHIP a group adds in local memory, where each bin has `copies` side by side so that
 * neighbouring items use different banks, and then writes a table of its own. Otherwise all groups share
 * `copies` zeroed tables. */

#define TALLY_SLOTS (32768 / sizeof(Sum))

typedef struct {
    TALLY_SPACE Sum *first;
    uint bins, spacing;
    Item held;
} Tally;

RUN_INLINE void release_item(const Tally *tally, Item item) {
    if ((uint)item.key < tally->bins) add_atomically(tally->first + item.key * tally->spacing, item.sum);
}

/* Where an atomic is costly, an item waits for those after it that have its key. */
RUN_INLINE void take_item(Tally *tally, Item item) {
#if TALLY_ON_CHIP && defined TALLY_UINT
    release_item(tally, item);
#else
    if (tally->held.key != item.key) release_item(tally, tally->held);
    tally->held = combine(tally->held, item);
#endif
}

RUN_INLINE void take_part(const KernelOperands *o, Tally tally, long size, long part) {
    const int step = GROUP_SIZE * RUN_WIDTH;
    const FlatIndex begin = get_group_id(0) * part, end = min(size, begin + part);
    FlatIndex position = begin + get_local_id(0) * RUN_WIDTH;
    ElementRun runs[RUN_UNROLL];
    for (; position + (RUN_UNROLL - 1) * step + RUN_WIDTH <= end; position += RUN_UNROLL * step) {
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(o, position + u * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (u, RUN_UNROLL)
            FOR_UNROLLED (k, RUN_WIDTH) take_item(&tally, runs[u].items[k]);
    }
#pragma unroll 1
    for (int k = 0; k < RUN_UNROLL * RUN_WIDTH; k++) {
        const FlatIndex single = position + k / RUN_WIDTH * step + k % RUN_WIDTH;
        if (single >= end) break;
        produce_run(o, single, 1, runs);
        take_item(&tally, runs[0].items[0]);
    }
    release_item(&tally, tally.held);
}

SKELETON void tally(KERNEL_PARAMETERS, global Sum *tables, long size, long part, long bins, long pitch,
                    long copies) {
    const KernelOperands o = KERNEL_OPERANDS;
#if TALLY_ON_CHIP
    local Sum slots[TALLY_SLOTS];
    const uint self = get_local_id(0), spacing = copies;
    for (uint slot = self; slot < bins * spacing; slot += GROUP_SIZE) slots[slot] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    take_part(&o, (Tally){slots + (self & (spacing - 1)), bins, spacing, neutral()}, size, part);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = self; bin < bins; bin += GROUP_SIZE) {
        Sum sum = 0;
        for (uint k = 0; k < spacing; k++)
            sum = combine(lift(0, sum), lift(0, slots[bin * spacing + ((bin + k) & (spacing - 1))])).sum;
        tables[get_group_id(0) * pitch + bin] = sum;
    }
#else
    take_part(&o, (Tally){tables + (get_group_id(0) & (copies - 1)) * pitch, bins, 1, neutral()}, size, part);
#endif
}
