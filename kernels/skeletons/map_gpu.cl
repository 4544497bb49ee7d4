/* Elementwise work on a GPU. Each item has RUN_UNROLL runs, a group's width apart, and issues all its loads
 * before its first store. */

SKELETON void map(KERNEL_PARAMETERS, long size) {
    const KernelOperands o = KERNEL_OPERANDS;
    const int step = GROUP_SIZE * RUN_WIDTH;
    const FlatIndex first = get_group_id(0) * (step * RUN_UNROLL) + get_local_id(0) * RUN_WIDTH, end = size;
    if (first + (RUN_UNROLL - 1) * step + RUN_WIDTH <= end) {
        ElementRun runs[RUN_UNROLL];
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(&o, first + u * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (u, RUN_UNROLL) consume_run(&o, first + u * step, RUN_WIDTH, &runs[u]);
        return;
    }
#pragma unroll 1
    for (int k = 0; k < RUN_UNROLL * RUN_WIDTH; k++) {
        const FlatIndex position = first + k / RUN_WIDTH * step + k % RUN_WIDTH;
        if (position >= end) break;
        ElementRun run;
        produce_run(&o, position, 1, &run);
        consume_run(&o, position, 1, &run);
    }
}
