/* Row kernels on a GPU. A team of TEAM_SIZE items keeps a row in its registers, each item RUN_UNROLL runs
 * that lie a team's width apart. A run past the end repeats the last, so that no load waits for a branch.
 *
 * Holes: TEAM_MEMORY, TEAM_FOLD and TEAM_SCAN, from row_local.cl or vendor/row_lanes.cl. */

#define PLACE(u) (((u)*TEAM_SIZE + lane) * RUN_WIDTH)
#define PRODUCE(function, u) \
    function(&o, begin + min(PLACE(u), end - RUN_WIDTH), RUN_WIDTH, &run, &row, (u)*RUN_WIDTH)

#define REDUCE_ROW(f, fold)                                                                   \
    {                                                                                         \
        Item##fold item = neutral##fold();                                                    \
        FOR_UNROLLED (u, RUN_UNROLL) {                                                        \
            PRODUCE(produce_##f, u);                                                          \
            FOR_UNROLLED (k, RUN_WIDTH - 1) run.f[0] = combine##fold(run.f[0], run.f[k + 1]); \
            if (PLACE(u) < end) item = combine##fold(item, run.f[0]);                         \
        }                                                                                     \
        TEAM_FOLD(f, fold, item)                                                              \
        results.f[0] = row.f = item;                                                          \
    }

#define SCAN_ROW(f, fold, exclusive)                                                              \
    {                                                                                             \
        Item##fold carried = neutral##fold();                                                     \
        FOR_UNROLLED (u, RUN_UNROLL) {                                                            \
            PRODUCE(produce_##f, u);                                                              \
            FOR_UNROLLED (k, RUN_WIDTH - 1) run.f[k + 1] = combine##fold(run.f[k], run.f[k + 1]); \
            Item##fold item = run.f[RUN_WIDTH - 1], before, whole;                                \
            TEAM_SCAN(f, fold, item, before, whole)                                               \
            before = lane ? combine##fold(carried, before) : carried;                             \
            item = before;                                                                        \
            FOR_UNROLLED (k, RUN_WIDTH) {                                                         \
                const Item##fold through = combine##fold(before, run.f[k]);                       \
                row.f[u * RUN_WIDTH + k] = exclusive ? item : through;                            \
                item = through;                                                                   \
            }                                                                                     \
            carried = combine##fold(carried, whole);                                              \
        }                                                                                         \
    }

SKELETON void rows(KERNEL_PARAMETERS, long row_count, long length) {
    FOLDS(TEAM_MEMORY)
    const KernelOperands o = KERNEL_OPERANDS;
    const int self = get_local_id(0), lane = (uint)self % TEAM_SIZE, end = length;
    const FlatIndex number = get_group_id(0) * (GROUP_SIZE / TEAM_SIZE) + (uint)self / TEAM_SIZE;
    const bool exists = TEAM_SIZE == GROUP_SIZE || number < row_count;
    const FlatIndex begin = (exists ? number : (FlatIndex)row_count - 1) * end;
    RowState row;
    ElementRun run, results;
    ROW_STEPS
    FOR_UNROLLED (u, RUN_UNROLL) {
        if (!exists || PLACE(u) >= end) continue;
        PRODUCE(produce_run, u);
        consume_run(&o, begin + PLACE(u), RUN_WIDTH, &run);
    }
    if (!exists || lane > 0) return;
    finish_run(&o, number, 1, &results);
    deliver_run(&o, number, 1, &results);
}
