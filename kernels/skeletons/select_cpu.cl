/* Packs the chosen items of pick/choice.cl together, on a CPU. Work-item k walks through `part` elements, and
 * fills `kept` from `starts[k]` up to `starts[k + 1]`. */

SKELETON void pack(KERNEL_PARAMETERS, global Value *kept, global const long *starts, long size, long part) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex begin = get_global_id(0) * part, end = min(size, begin + part);
    long filled = starts[get_global_id(0)];
    const long full = starts[get_global_id(0) + 1];
    for (FlatIndex position = begin; position < end && filled < full; position += RUN_WIDTH) {
        const int count = min((FlatIndex)RUN_WIDTH, end - position);
        ElementRun run;
        produce_run(&o, position, count, &run);

        /* Every value is stored, and the next overwrites it unless it was chosen: there is no branch to miss.
         */
        Value packed[RUN_WIDTH];
        long taken = 0;
#pragma unroll 8
        FOR_RUN (k, count) packed[taken] = run.items[k].value, taken += run.items[k].chosen;
        taken = min(taken, full - filled);
        FOR_RUN (k, taken) (kept + filled)[k] = packed[k];
        filled += taken;
    }
}
