/* Elementwise work on a CPU. Each item walks through `part` neighbouring elements. */

SKELETON void map(KERNEL_PARAMETERS, long size, long part) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex begin = get_global_id(0) * part, end = min(size, begin + part);
    for (FlatIndex position = begin; position < end; position += RUN_WIDTH) {
        const int count = min((FlatIndex)RUN_WIDTH, end - position);
        ElementRun run;
        produce_run(&o, position, count, &run);
        consume_run(&o, position, count, &run);
    }
}
