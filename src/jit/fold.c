#include "jit/fold.h"

enum {
    CPU_ROW_WIDTH = 256,
    CPU_COLUMN_WIDTH = 1024,  /* a page of floats, which is as far as a prefetcher looks */
    CPU_STACKED_WIDTH = 4096, /* longer, since a fold that may stack is cheap to cut by rows */
    CPU_LEAST_PART = 32768,
    CPU_ITEMS_A_CORE = 8,
    GPU_LEAST_PART = 16384,
    GPU_GROUPS_A_UNIT = 32,
    GPU_ITEMS_A_UNIT = 2048,
    STACKED_SPAN = 1024,
    LEAST_STEPS = 32, /* down a part of a column, so that each pass leaves much less than it found */
};

static int64_t units(const clua_job *job) {
    return job->context->device.compute_units;
}

/* Cuts `length` into about `wanted` parts of at least `least`, each a multiple of `grain`. */
static clua_fold_cut cut_length(int64_t length, int64_t wanted, int64_t least, int64_t grain) {
    int64_t parts = clua_clamp(length / least, 1, wanted);
    int64_t part = clua_round_up(clua_divide_up(length ? length : 1, parts), grain);
    return (clua_fold_cut){part, length ? clua_divide_up(length, part) : 1, 1};
}

clua_fold_cut clua_fold_cut_columns(clua_job *job, clua_fold_space space, bool may_stack) {
    int64_t stacked = STACKED_SPAN / space.columns / 16 * 16;
    if (!may_stack || stacked == 0 || space.length < 8 * stacked) stacked = 1;
    int64_t span = stacked * space.columns, size = space.length * space.columns;
    int64_t period = span | size; /* a power of two divides this only if it divides both */
    clua_job_pack(job, may_stack ? CPU_STACKED_WIDTH : CPU_COLUMN_WIDTH, period);

    int64_t items = space.slabs * clua_divide_up(span, job->width);
    int64_t wanted = clua_divide_up(units(job) * (job->cpu ? CPU_ITEMS_A_CORE : GPU_ITEMS_A_UNIT), items);
    int64_t least = job->cpu ? clua_clamp(CPU_LEAST_PART / span, LEAST_STEPS, CPU_LEAST_PART) : LEAST_STEPS;
    if (job->cpu && items >= 2 * units(job)) wanted = 1;
    clua_fold_cut cut = cut_length(clua_divide_up(space.length, stacked), wanted, least, 1);
    cut.stacked = stacked;
    return cut;
}

clua_skeleton clua_fold_columns_skeleton(const clua_job *job, clua_fold_space space, clua_fold_cut cut,
                                         int first_number) {
    int64_t span = cut.stacked * space.columns;
    int64_t items = space.slabs * cut.parts * clua_divide_up(span, job->width);
    clua_skeleton skeleton = {.helpers = {"kernels/columns.cl"}, .number_count = first_number};
    skeleton.group_size = job->cpu ? 1 : (clua_job_group_size(job, 0) + 1) / 2;
    skeleton.groups = clua_divide_up(items, skeleton.group_size);
    const int64_t numbers[] = {space.slabs, space.length * space.columns, span, cut.part, cut.parts};
    for (size_t k = 0; k < CLUA_COUNT(numbers); k++) skeleton.numbers[skeleton.number_count++] = numbers[k];
    return skeleton;
}

clua_fold_cut clua_fold_cut_rows(clua_job *job, clua_fold_space space) {
    clua_job_pack(job, CPU_ROW_WIDTH, space.slabs > 1 ? space.length : 0);
    int64_t wanted =
        clua_divide_up(units(job) * (job->cpu ? CPU_ITEMS_A_CORE : GPU_GROUPS_A_UNIT), space.slabs);
    if (job->cpu) return cut_length(space.length, wanted, CPU_LEAST_PART, job->width);
    return cut_length(space.length, wanted, GPU_LEAST_PART, GPU_LEAST_PART / 4);
}

int64_t clua_fold_batch(const clua_job *job, clua_fold_space space, clua_fold_cut cut) {
    if (cut.parts > 1) return 1;
    int64_t even = clua_divide_up(space.slabs, units(job) * CPU_ITEMS_A_CORE);
    int64_t least = clua_divide_up(CPU_LEAST_PART, space.length + 1);
    return even > least ? even : least;
}

clua_node *clua_fold_items(clua_block *block, clua_fold_space space, clua_error *error) {
    clua_layout layout = clua_layout_row_major(&(clua_shape){3, {space.slabs, space.length, space.columns}});
    return clua_node_memory(CLUA_NODE_LOAD, block, CLUA_ITEM, &layout, error);
}
