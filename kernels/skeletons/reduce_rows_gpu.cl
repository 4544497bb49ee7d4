/* Folds each of `rows` stretches of `length` neighbours on a GPU. A row is cut into `parts` of `part`
 * elements, and each is one team's: 2^`team_shift` items that fold their shares, then join them in a tree. */

RUN_INLINE Items fold_run(const ElementRun *run) {
    Items all = items_at(run, 0);
    FOR_UNROLLED (k, RUN_WIDTH - 1) all = combine_items(all, items_at(run, k + 1));
    return all;
}

/* The runs from `position` on, `step` apart. */
RUN_INLINE Items fold_share(const KernelOperands *o, FlatIndex position, FlatIndex end, int step) {
    Totals totals = empty_totals();
    ElementRun runs[RUN_UNROLL];
    for (; RUN_UNROLL > 1 && position + (RUN_UNROLL - 1) * step + RUN_WIDTH <= end;
         position += RUN_UNROLL * step) {
        FOR_UNROLLED (u, RUN_UNROLL) produce_run(o, position + u * step, RUN_WIDTH, &runs[u]);
        FOR_UNROLLED (u, RUN_UNROLL) consume_run(o, position + u * step, RUN_WIDTH, &runs[u]);
        Items all = fold_run(&runs[0]);
        FOR_UNROLLED (u, RUN_UNROLL - 1) all = combine_items(all, fold_run(&runs[u + 1]));
        totals = add_to_totals(totals, all);
    }
#pragma unroll 1
    for (; position + RUN_WIDTH <= end; position += step) {
        take_run(o, position, RUN_WIDTH, runs);
        totals = add_to_totals(totals, fold_run(runs));
    }
#pragma unroll 1
    for (; RUN_WIDTH > 1 && position < end; position++) {
        take_run(o, position, 1, runs);
        totals = add_to_totals(totals, items_at(runs, 0));
    }
    return value_of_totals(totals);
}

SKELETON void reduce(KERNEL_PARAMETERS, long rows, long length, long part, long parts, long team_shift) {
    local Items shares[GROUP_SIZE];
    const KernelOperands o = KERNEL_OPERANDS;
    const int self = get_local_id(0), team = 1 << team_shift, lane = self & (team - 1);
    const FlatIndex slot = get_global_id(0) >> team_shift, row = parts == 1 ? slot : slot / (FlatIndex)parts;
    const FlatIndex skipped = (slot - row * (FlatIndex)parts) * (FlatIndex)part;
    const FlatIndex begin = row < rows ? row * (FlatIndex)length + skipped : 0;
    const FlatIndex size = row < rows ? min(part, length - skipped) : 0;

    /* A fold that keeps its order gives each item one stretch; otherwise neighbouring items read side by
     * side. */
    const FlatIndex share =
        FOLD_COMMUTES ? RUN_WIDTH : (((size + team - 1) >> team_shift) + RUN_WIDTH - 1) & -RUN_WIDTH;
    const FlatIndex end = FOLD_COMMUTES ? size : min(size, (lane + 1) * share);
    Items all =
        fold_share(&o, begin + lane * share, begin + end, FOLD_COMMUTES ? team * RUN_WIDTH : RUN_WIDTH);

    for (int reach = 1; reach < team; reach *= 2) {
        if ((lane & (2 * reach - 1)) == reach) shares[self] = all;
        barrier(CLK_LOCAL_MEM_FENCE);
        if ((lane & (2 * reach - 1)) == 0 && (lane + reach) * share < size)
            all = combine_items(all, shares[self + reach]);
    }
    ElementRun result;
    put_items(&result, 0, all);
    if (lane == 0 && row < rows) deliver_results(&o, slot, 1, &result);
}
