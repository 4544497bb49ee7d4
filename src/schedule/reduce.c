/* The shapes of reductions. One with too few results to fill the device is cut into parts, and another pass
 * folds the items that those leave. */
#include "base/integers.h"
#include "schedule/planner.h"

enum {
    CPU_ROW_WIDTH = 512,
    CPU_SHORT_WIDTH = 256,
    CPU_COLUMN_WIDTH = 1024,  /* a page of floats, which is as far as a prefetcher looks */
    CPU_STACKED_WIDTH = 4096, /* longer, since a fold that may stack is cheap to cut by rows */
    CPU_LEAST_PART = 32768,
    CPU_ITEMS_PER_CORE = 8,
    GPU_LEAST_PART = 16384,
    GPU_GROUPS_PER_UNIT = 32,
    GPU_ITEMS_PER_UNIT = 2048,
    STACKED_SPAN = 1024,
    LEAST_STEPS = 32, /* down a part of a column, so that each pass leaves much less than it found */
    LONG_BODY = 32,
    FEW_ITEMS = 1 << 20,
};

bool clua_step_commutes(const clua_step *step) {
    bool commutes = true;
    for (int k = 0; k < step->fold_count; k++) commutes &= step->folds[k].snippet->commutes;
    return commutes;
}

/* Each unrolled copy of a GPU's body takes about 10 ms to build, and pays only if memory is the limit. */
static bool is_worth_unrolling(const clua_step *step) {
    return step->body->size > FEW_ITEMS && clua_body_length(step->body) <= LONG_BODY / 2 &&
           clua_body_cost(step->body) <= CLUA_COSTLY_BODY;
}

/* Cutting */

/* Into about `wanted` parts of at least `least`, each a multiple of `grain`. */
static clua_cut cut_length(int64_t length, int64_t wanted, int64_t least, int64_t grain) {
    int64_t parts = clua_clamp(length / least, 1, wanted);
    int64_t part = clua_round_up(clua_divide_up(length, parts), grain);
    return (clua_cut){part, clua_divide_up(length, part), 1};
}

clua_cut clua_cut_columns(const clua_planner *self, clua_step *step, bool may_stack) {
    clua_space space = step->space;
    int64_t stacked = STACKED_SPAN / space.columns / 16 * 16, units = self->profile->compute_units;
    if (!may_stack || step->folds_parts || stacked == 0 || space.length < 8 * stacked) stacked = 1;
    int64_t span = stacked * space.columns, size = space.length * space.columns;
    int64_t period = span | size; /* a power of two divides this only if it divides both */
    clua_step_pack(self, step, may_stack ? CPU_STACKED_WIDTH : CPU_COLUMN_WIDTH, period);

    bool cpu = step->run.cpu;
    int64_t items = space.slabs * clua_divide_up(span, step->run.width);
    int64_t wanted = clua_divide_up(units * (cpu ? CPU_ITEMS_PER_CORE : GPU_ITEMS_PER_UNIT), items);
    if (!cpu && clua_item_bytes(step) > 8) wanted = clua_divide_up(wanted, 2); /* each leaves a large item */
    int64_t least = cpu ? clua_clamp(CPU_LEAST_PART / span, LEAST_STEPS, CPU_LEAST_PART) : LEAST_STEPS;
    if (cpu && (items >= 2 * units || step->folds_parts)) wanted = 1;
    clua_cut cut = cut_length(clua_divide_up(space.length, stacked), wanted, least, 1);
    cut.stacked = stacked;
    return cut;
}

clua_cut clua_cut_rows(const clua_planner *self, clua_step *step, int cpu_width) {
    clua_space space = step->space;
    clua_step_pack(self, step, cpu_width, space.slabs > 1 ? space.length : 0);
    int64_t for_each_unit = step->run.cpu ? CPU_ITEMS_PER_CORE : GPU_GROUPS_PER_UNIT;
    int64_t wanted = clua_divide_up(self->profile->compute_units * for_each_unit, space.slabs);
    if (step->run.cpu) return cut_length(space.length, wanted, CPU_LEAST_PART, step->run.width);
    if (space.length < 2 * GPU_LEAST_PART) wanted = 1; /* sooner done than a second launch */
    int64_t least = is_worth_unrolling(step) ? GPU_LEAST_PART : GPU_LEAST_PART / 8;
    return cut_length(space.length, wanted, least, least / 2);
}

int64_t clua_cut_batch(const clua_device_profile *profile, clua_space space, clua_cut cut) {
    if (cut.parts > 1) return 1;
    int64_t even = clua_divide_up(space.slabs, profile->compute_units * CPU_ITEMS_PER_CORE);
    int64_t least = clua_divide_up(CPU_LEAST_PART, space.length + 1);
    return even > least ? even : least;
}

/* Skeletons */

clua_skeleton clua_columns_skeleton(const clua_device_profile *profile, const clua_step *step, clua_cut cut) {
    clua_space space = step->space;
    int64_t span = cut.stacked * space.columns;
    int group_size = step->run.cpu ? 1 : (clua_group_size(profile, 0) + 1) / 2;
    return (clua_skeleton){
        .helper = "columns.cl",
        .group_size = group_size,
        .groups = clua_divide_up(space.slabs * cut.parts * clua_divide_up(span, step->run.width), group_size),
        .numbers = {space.slabs, space.length * space.columns, span, cut.part, cut.parts},
        .number_count = 5};
}

static clua_skeleton shape_columns(const clua_device_profile *profile, const clua_step *step, clua_cut cut) {
    clua_skeleton skeleton = clua_columns_skeleton(profile, step, cut);
    bool is_heavy = clua_body_length(step->body) > LONG_BODY || clua_item_bytes(step) > 8;
    skeleton.file = step->run.cpu ? "reduce_columns_cpu.cl" : "reduce_columns_gpu.cl";
    skeleton.unroll = step->run.cpu ? 16 : is_heavy ? 4 : 8;
    if (!step->run.cpu && clua_body_length(step->body) > LONG_BODY) skeleton.unroll = 2;
    if (!step->run.cpu && step->folds_parts) skeleton.unroll = 1;
    return skeleton;
}

static clua_skeleton shape_gpu_rows(const clua_device_profile *profile, const clua_step *step, clua_cut cut) {
    clua_space space = step->space;
    int group_size = clua_group_size(profile, clua_item_bytes(step));
    int64_t longest = cut.part < space.length ? cut.part : space.length, shift = 0;
    bool is_plenty = step->body->size >= profile->compute_units * GPU_ITEMS_PER_UNIT * 512;
    int64_t runs =
        is_plenty && clua_item_bytes(step) > 8 ? 32 : 8; /* for each item, before the team's tree */
    while (2 << shift <= group_size && (runs * step->run.width << shift) <= longest) shift++;
    return (clua_skeleton){"reduce_rows_gpu.cl",
                           .group_size = group_size,
                           .unroll = is_worth_unrolling(step) ? 4 : 1,
                           .numbers = {space.slabs, space.length, cut.part, cut.parts, shift},
                           .number_count = 5,
                           .groups = clua_divide_up(space.slabs * cut.parts, group_size >> shift)};
}

static clua_skeleton shape_cpu_rows(const clua_device_profile *profile, const clua_step *step, clua_cut cut) {
    clua_space space = step->space;
    int64_t batch = clua_cut_batch(profile, space, cut);
    return (clua_skeleton){"reduce_rows_cpu.cl", .group_size = 1,
                           .numbers = {space.slabs, space.length, cut.part, cut.parts, batch},
                           .number_count = 5, .groups = clua_divide_up(space.slabs * cut.parts, batch)};
}

static void add_pass(clua_planner *self, clua_step step, clua_cut cut, bool by_columns) {
    step.skeleton = (by_columns     ? shape_columns
                     : step.run.cpu ? shape_cpu_rows
                                    : shape_gpu_rows)(self->profile, &step, cut);
    step.skeleton.kernel = "reduce";
    clua_planner_add_step(self, &step);
}

/* Passes */

int clua_leave_items(clua_planner *self, clua_step step, clua_cut cut, bool by_columns) {
    int64_t count = step.space.slabs * cut.parts * cut.stacked * step.space.columns;
    clua_body *after = clua_body_create(self->arena, count);
    int first = self->plan->buffer_count;
    for (int k = 0; k < step.fold_count; k++) {
        const clua_snippet *fold = step.folds[k].snippet;
        clua_value *item = clua_body_add(after, CLUA_VALUE_RESULT, CLUA_ITEM, 0);
        item->snippet = fold, item->fold = k;
        clua_buffer items = {CLUA_ITEM, fold, (size_t)count * fold->item_size, CLUA_NONE, CLUA_NONE};
        clua_body_write(after, item, clua_planner_add_buffer(self, items), after->position);
    }
    step.kind = CLUA_STEP_REDUCE, step.reason = CLUA_APART_PARTS, step.after = after;
    add_pass(self, step, cut, by_columns);
    return first;
}

clua_step clua_read_items(clua_planner *self, clua_step step, int first, const clua_arrangement *items) {
    clua_body *body = clua_body_create(self->arena, clua_shape_size(&items->order.shape));
    clua_fold *folds = clua_arena_copy(self->arena, step.folds, (size_t)step.fold_count * sizeof *folds);
    for (int k = 0; k < step.fold_count; k++) {
        folds[k].items = clua_body_add(body, CLUA_VALUE_OPEN, CLUA_ITEM, 0);
        folds[k].items->snippet = folds[k].snippet;
        clua_value_load(folds[k].items, first + k, clua_index_through(body, body->position, &items->order));
    }
    step.body = body, step.folds = folds, step.space = items->space, step.folds_parts = true;
    return step;
}

static void shape_short(clua_planner *self, clua_step step) {
    clua_step_pack(self, &step, CPU_SHORT_WIDTH, 1);
    int group_size = step.run.cpu ? 1 : (clua_group_size(self->profile, 0) + 1) / 2;
    step.skeleton =
        (clua_skeleton){"reduce_short.cl",
                        "reduce",
                        .group_size = group_size,
                        .numbers = {step.space.columns, step.space.length},
                        .number_count = 2,
                        .groups = clua_divide_up(step.space.columns, (int64_t)group_size * step.run.width)};
    clua_planner_add_step(self, &step);
}

void clua_shape_reduce(clua_planner *self, clua_step step, int64_t part) {
    clua_space space = step.space;
    if (space.length <= CLUA_SHORT_AXIS && !step.folds_parts && !part) {
        shape_short(self, step);
        return;
    }
    bool by_columns = space.columns > 1, commutes = clua_step_commutes(&step);
    clua_cut cut =
        by_columns ? clua_cut_columns(self, &step, commutes) : clua_cut_rows(self, &step, CPU_ROW_WIDTH);
    if (part) cut = (clua_cut){part, clua_divide_up(space.length, part), 1};
    if (part || cut.parts * cut.stacked == 1) {
        add_pass(self, step, cut, by_columns);
        return;
    }
    int first = clua_leave_items(self, step, cut, by_columns);
    clua_layout left =
        clua_layout_row_major(&(clua_shape){3, {space.slabs, cut.parts * cut.stacked, space.columns}});
    clua_arrangement items = clua_arrange(self->profile, &left, 1U << 1, commutes);
    if (!step.run.cpu && items.space.length > LEAST_STEPS) {
        clua_layout_permute(&left, (const int[]){0, 2, 1});
        items = (clua_arrangement){{space.slabs * space.columns, cut.parts * cut.stacked, 1}, left};
    }
    clua_shape_reduce(self, clua_read_items(self, step, first, &items), 0);
}
