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
    Item held, common;
    int votes; /* for the common key */
} Tally;

RUN_INLINE void release_item(const Tally *tally, Item item) {
    if ((uint)item.key < tally->bins) add_atomically(tally->first + item.key * tally->spacing, item.sum);
}

/* Atomics on one address of global memory wait for each other. So the most common key is kept back, as far as
 * Boyer and Moore's vote finds it. */
RUN_INLINE void vote_for(Tally *tally, Item item, int votes) {
    if (TALLY_ON_CHIP || (uint)item.key >= tally->bins) {
        release_item(tally, item);
    } else if (item.key == tally->common.key) {
        tally->common = combine(tally->common, item), tally->votes += votes;
    } else {
        const bool wins = votes > tally->votes;
        release_item(tally, wins ? tally->common : item);
        if (wins) tally->common = item;
        tally->votes = abs(tally->votes - votes);
    }
}

/* Where an atomic is costly, an item waits for those after it that have its key. */
RUN_INLINE void take_item(Tally *tally, Item item) {
#if TALLY_ON_CHIP && defined TALLY_UINT
    release_item(tally, item);
#else
    if (tally->held.key != item.key) vote_for(tally, tally->held, 1);
    tally->held = combine(tally->held, item);
#endif
}

RUN_INLINE Tally take_part(const KernelOperands *o, Tally tally, long size, long part) {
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
    vote_for(&tally, tally.held, 1);
    return tally;
}

SKELETON void tally(KERNEL_PARAMETERS, global Sum *tables, long size, long part, long bins, long pitch,
                    long copies) {
    const KernelOperands o = KERNEL_OPERANDS;
#if TALLY_ON_CHIP
    local Sum slots[TALLY_SLOTS];
    const uint self = get_local_id(0), spacing = copies;
    for (uint slot = self; slot < bins * spacing; slot += GROUP_SIZE) slots[slot] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    take_part(&o, (Tally){slots + (self & (spacing - 1)), bins, spacing, neutral(), neutral(), 0}, size,
              part);
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = self; bin < bins; bin += GROUP_SIZE) {
        Sum sum = 0;
        for (uint k = 0; k < spacing; k++)
            sum = combine(lift(0, sum), lift(0, slots[bin * spacing + ((bin + k) & (spacing - 1))])).sum;
        tables[get_group_id(0) * pitch + bin] = sum;
    }
#else
    local Item commons[GROUP_SIZE];
    local int votes[GROUP_SIZE];
    const uint self = get_local_id(0);
    Tally own = {tables + (get_group_id(0) & (copies - 1)) * pitch, bins, 1, neutral(), neutral(), 0};
    own = take_part(&o, own, size, part);
    for (uint rest = GROUP_SIZE / 2; rest; rest /= 2) {
        if (self >= rest && self < 2 * rest) commons[self] = own.common, votes[self] = own.votes;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (self < rest) vote_for(&own, commons[self + rest], votes[self + rest]);
    }
    if (self == 0) release_item(&own, own.common);
#endif
}
