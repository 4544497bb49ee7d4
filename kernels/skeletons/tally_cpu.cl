/* Adds up the items of pick/run_sum.cl by their keys, on a CPU. Each work-item walks through `part` elements,
 * and has `copies` zeroed tables of its own, a power of two, so that a repeated key does not wait for itself.
 * Tables are `pitch` apart, and the slot after the last bin takes the keys that have none. */

SKELETON void tally(KERNEL_PARAMETERS, global Sum *tables, long size, long part, long bins, long pitch,
                    long copies) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex begin = get_global_id(0) * part, end = min(size, begin + part);
    tables += get_global_id(0) * copies * pitch;
    for (FlatIndex position = begin; position < end; position += RUN_WIDTH) {
        const int count = min((FlatIndex)RUN_WIDTH, end - position);
        ElementRun run;
        uint slots[RUN_WIDTH];
        produce_run(&o, position, count, &run);
        FOR_RUN (k, count)
            slots[k] = min((uint)run.items[k].key, (uint)bins) + (k & (uint)(copies - 1)) * (uint)pitch;
#pragma unroll 4
        FOR_RUN (k, count)
            tables[slots[k]] = combine(lift(0, tables[slots[k]]), lift(0, run.items[k].sum)).sum;
    }
}
