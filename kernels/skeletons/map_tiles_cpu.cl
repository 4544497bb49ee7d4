/* Elementwise work on a CPU when an input lies transposed. An item takes a band of rows, one run's width at a
 * time, so that the transposed input's cache lines serve several rows. */

SKELETON void map(KERNEL_PARAMETERS, long rows, long columns, long band) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex top = get_global_id(0) * band, bottom = min(rows, top + band);
    for (FlatIndex column = 0; column < columns; column += RUN_WIDTH) {
        const int count = min((long)RUN_WIDTH, columns - column);
        for (FlatIndex row = top; row < bottom; row++) {
            ElementRun run;
            produce_run(&o, row * columns + column, count, &run);
            consume_run(&o, row * columns + column, count, &run);
        }
    }
}
