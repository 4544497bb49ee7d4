/* Elementwise work on a GPU when an input lies transposed. A group takes a tile, and 32 neighbouring items
 * take a patch of it that is whole cache sectors in both directions. `columns` is a multiple of RUN_WIDTH.
 *
 * Holes: GROUP_SIZE is 256. */

#define PATCH_RUNS (RUN_WIDTH > 1 ? 4 : 8)
#define PATCH_ROWS (32 / PATCH_RUNS)

SKELETON void map(KERNEL_PARAMETERS, long rows, long columns, long tiles_across) {
    const KernelOperands o = KERNEL_OPERANDS;
    const uint tile = get_group_id(0), patch = get_local_id(0) / 32, lane = get_local_id(0) % 32;
    const FlatIndex across = tile % (uint)tiles_across, down = tile / (uint)tiles_across;
    const FlatIndex column = ((across * 4 + patch % 4) * PATCH_RUNS + lane % PATCH_RUNS) * RUN_WIDTH;
    const FlatIndex top = (down * 2 + patch / 4) * (RUN_UNROLL * PATCH_ROWS) + lane / PATCH_RUNS;
    const FlatIndex first = top * (FlatIndex)columns + column, step = PATCH_ROWS * (FlatIndex)columns;
    if (column >= columns) return;
    if (top + (RUN_UNROLL - 1) * PATCH_ROWS < rows) {
        ElementRun runs[RUN_UNROLL];
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(&o, first + u * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (u, RUN_UNROLL) consume_run(&o, first + u * step, RUN_WIDTH, &runs[u]);
        return;
    }
#pragma unroll 1
    for (int u = 0; top + u * PATCH_ROWS < rows; u++) {
        ElementRun run;
        produce_run(&o, first + u * step, RUN_WIDTH, &run);
        consume_run(&o, first + u * step, RUN_WIDTH, &run);
    }
}
