/* An elementwise loop, on either kind of device. An item takes one run through up to `times` turns, and stops
 * once none of its elements is active. `produce_run` gives the first states, and `finish_run` the next from
 * those.
 *
 * Holes: STATES(X), which is X(state, next) for each; ACTIVE. All three are members of a run. */

#define ADVANCE(state, next) run.state.at[k] = run.ACTIVE.at[k] ? run.next.at[k] : run.state.at[k];

SKELETON void iterate(KERNEL_PARAMETERS, long size, long times) {
    const KernelOperands o = KERNEL_OPERANDS;
    const FlatIndex position = get_global_id(0) * RUN_WIDTH;
    if (position >= size) return;
    const int count = RUN_WIDTH == 1 ? 1 : min((long)RUN_WIDTH, size - position);
    ElementRun run;
    produce_run(&o, position, count, &run);
    for (int left = times; left > 0; left--) {
        finish_run(&o, position, count, &run);
        uchar any = 0;
        FOR_RUN (k, count) any |= run.ACTIVE.at[k];
        if (!any) break;
        FOR_RUN (k, count) {
            STATES(ADVANCE)
        }
    }
    consume_run(&o, position, count, &run);
}
