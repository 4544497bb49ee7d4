/* The shapes of scans. One that is cut into parts first reduces each part, scans those totals, and starts
 * each part from the one before. Where look-back is known to work, and cannot change the result, one pass
 * does it all. */
#include "base/integers.h"
#include "schedule/planner.h"

enum { CPU_WIDTH = 256, SHORT_ROW = 32, WARP = 32, LARGEST_SHUFFLED_ITEM = 32, LONG_BODY = 32 };

typedef struct {
    clua_cut cut;
    bool by_columns, looks_back;
} scan_shape;

static bool is_long(const clua_step *step) {
    return clua_body_length(step->body) + clua_body_length(step->after) > LONG_BODY;
}

static scan_shape shape_columns(const clua_planner *self, clua_step *step) {
    clua_cut cut = clua_cut_columns(self, step, false);
    step->skeleton = clua_columns_skeleton(self->profile, step, cut);
    step->skeleton.file = "scan_columns.cl";
    step->skeleton.unroll = step->run.cpu || is_long(step) ? 1 : 4;
    return (scan_shape){cut, true, false};
}

static scan_shape shape_cpu_rows(const clua_planner *self, clua_step *step) {
    clua_space space = step->space;
    clua_cut cut = clua_cut_rows(self, step, CPU_WIDTH);
    int64_t batch = clua_cut_batch(self->profile, space, cut);
    step->skeleton =
        (clua_skeleton){"scan_rows_cpu.cl", .group_size = 1,
                        .numbers = {space.slabs, space.length, cut.part, cut.parts, batch}, .number_count = 5,
                        .groups = clua_divide_up(space.slabs * cut.parts, batch)};
    return (scan_shape){cut, false, false};
}

static scan_shape shape_gpu_rows(const clua_planner *self, clua_step *step) {
    enum { BYTES_PER_ITEM = 192, MANY_ROWS = 64 };
    const clua_snippet *fold = step->folds[0].snippet;
    clua_space space = step->space;
    clua_step_pack(self, step, 0, space.slabs > 1 ? space.length : 0);
    int width = step->run.width;
    bool warps = self->profile->lanes == WARP && fold->item_size <= LARGEST_SHUFFLED_ITEM;
    int64_t most_unroll = is_long(step) ? 1 : warps ? 12 : 2;
    int unroll = (int)clua_clamp(BYTES_PER_ITEM / (width * (int64_t)fold->item_size), 1, most_unroll);
    int group_size = clua_group_size(self->profile, fold->item_size);
    /* Many short rows get smaller tiles, so that few items idle. */
    if (space.slabs >= MANY_ROWS && group_size > WARP &&
        space.length * 4 <= (int64_t)group_size * unroll * width)
        group_size = WARP, unroll = unroll > 4 ? 4 : unroll;

    int64_t tile = (int64_t)group_size * unroll * width, tiles = clua_divide_up(space.length, tile);
    bool looks_back = warps && fold->exact && self->profile->groups_start_in_order;
    step->skeleton =
        (clua_skeleton){"scan_rows_gpu.cl",
                        .helper = warps ? "vendor/shuffle.cl vendor/scan_warps.cl" : "scan_local.cl",
                        .group_size = group_size,
                        .unroll = unroll,
                        .defines = looks_back ? "#define LOOK_BACK 1\n" : "#define LOOK_BACK 0\n",
                        .numbers = {space.length, tiles},
                        .number_count = 2,
                        .groups = space.slabs * tiles};
    return (scan_shape){{tile, tiles, 1}, false, looks_back};
}

/* Adds the launches that leave the running fold at the end of each part, and gives their buffer. */
static int add_carries(clua_planner *self, const clua_step *scan, const scan_shape *shape) {
    clua_space space = scan->space;
    clua_step parts = *scan;
    parts.kind = CLUA_STEP_REDUCE, parts.after = NULL;
    int64_t row_period = shape->cut.part | (space.slabs > 1 ? space.length : 0);
    clua_step_pack(self, &parts, scan->run.width, shape->by_columns ? space.columns : row_period);
    int totals = clua_leave_items(self, parts, shape->cut, shape->by_columns);

    space.length = shape->cut.parts;
    clua_shape flat = {1, {space.slabs * space.length * space.columns}};
    clua_step running =
        clua_read_items(self, *scan, totals, &(clua_arrangement){space, clua_layout_row_major(&flat)});
    clua_body *after = clua_body_create(self->arena, flat.lengths[0]);
    clua_value *item = clua_body_add(after, CLUA_VALUE_RESULT, CLUA_ITEM, 0);
    item->snippet = scan->folds[0].snippet;
    clua_body_write(after, item, totals, after->position);
    running.after = after, running.reason = CLUA_APART_PARTS;
    clua_shape_scan(self, running);
    return totals;
}

void clua_shape_scan(clua_planner *self, clua_step step) {
    clua_space space = step.space;
    bool by_columns = space.columns > 1 || (!step.run.cpu && space.length < SHORT_ROW);
    scan_shape shape = (by_columns     ? shape_columns
                        : step.run.cpu ? shape_cpu_rows
                                       : shape_gpu_rows)(self, &step);
    step.skeleton.kernel = "scan";

    const clua_snippet *fold = step.folds[0].snippet;
    bool has_parts = shape.cut.parts > 1;
    size_t posts = has_parts ? (size_t)(space.slabs * shape.cut.parts) * ((fold->item_size + 3) / 4 * 8) : 0;
    int links =
        has_parts && !shape.looks_back
            ? add_carries(self, &step, &shape)
            : clua_planner_add_buffer(self, (clua_buffer){CLUA_ITEM, fold, posts, CLUA_NONE, CLUA_NONE});
    step.extras[step.extra_count++] = links;
    step.clears_extra = has_parts && shape.looks_back;
    clua_planner_add_step(self, &step);
}
