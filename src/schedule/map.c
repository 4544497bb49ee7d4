/* The shapes of elementwise kernels. */
#include "base/integers.h"
#include "schedule/planner.h"

#include <stdlib.h>

enum {
    CPU_WIDTH = 64,
    CPU_PIECED_WIDTH = 512, /* for a body that finds its place again in each run */
    CPU_ITEMS_WIDTH = 256,
    CPU_LEAST_PART = 16384, /* less is not worth another thread */
    CPU_PARTS_PER_CORE = 16,
    LONG_BODY = 48,       /* takes two runs at a time on a GPU, to interleave */
    VERY_LONG_BODY = 112, /* takes one element, since each copy of it has to be compiled */
    TILE_SIDE = 64,       /* the least that both axes must have */
    CPU_TILE_WIDTH = 16,
    CPU_TILE_BAND = 64,
};

int clua_group_size(const clua_device_profile *profile, size_t bytes) {
    int64_t size = 256, memory = profile->local_memory < 32768 ? profile->local_memory : 32768;
    while (size > 1 && (size > profile->max_group_size || (size + 1) * (int64_t)bytes > memory)) size /= 2;
    return (int)size;
}

void clua_step_pack(const clua_planner *self, clua_step *step, int cpu_width, int64_t period) {
    clua_run_wish wish = {.bodies = {step->body, step->kind == CLUA_STEP_SCAN ? step->after : NULL},
                          .cpu = step->run.cpu,
                          .is_cpu = self->profile->is_cpu,
                          .cpu_width = cpu_width,
                          .period =
                              step->folds_parts || clua_body_length(step->body) > VERY_LONG_BODY ? 1 : period,
                          .item_bytes = clua_item_bytes(step)};
    if (wish.cpu && step->after) wish.bodies[1] = step->after;
    step->run = clua_run_choose(&wish);
}

/* If the index takes big steps from one position to the next, and single ones at a distance: that distance.
 */
static int64_t transposed_pitch(const clua_index *index) {
    bool leaps = false;
    int64_t pitch = 0;
    for (int k = 0; k < index->count; k++) {
        const clua_variable *digit = index->terms[k].variable;
        if (!digit->base || digit->base->kind != CLUA_VARIABLE_POSITION || digit->extent < TILE_SIDE)
            continue;
        leaps |= digit->divisor == 1 && llabs(index->terms[k].stride) >= TILE_SIDE;
        if (llabs(index->terms[k].stride) == 1) pitch = digit->divisor;
    }
    return leaps ? pitch : 0;
}

static int64_t find_tile_columns(const clua_body *body) {
    for (const clua_value *value = body->values; value; value = value->next) {
        int64_t pitch = value->kind == CLUA_VALUE_LOAD ? transposed_pitch(value->index) : 0;
        if (pitch > 1 && body->size % pitch == 0) return pitch;
    }
    return 0;
}

static clua_skeleton shape_tiles(const clua_planner *self, clua_step *step, int64_t columns) {
    enum { UNROLL = 2 };
    clua_step_pack(self, step, CPU_TILE_WIDTH, columns);
    int64_t rows = step->body->size / columns;
    if (step->run.cpu)
        return (clua_skeleton){"map_tiles_cpu.cl", "map",
                               .group_size = 1,    .numbers = {rows, columns, CPU_TILE_BAND},
                               .number_count = 3,  .groups = clua_divide_up(rows, CPU_TILE_BAND)};
    int64_t patch_runs = step->run.width > 1 ? 4 : 8;
    int64_t across = clua_divide_up(columns, 4 * patch_runs * step->run.width);
    return (clua_skeleton){"map_tiles_gpu.cl",
                           "map",
                           .group_size = 256,
                           .unroll = UNROLL,
                           .numbers = {rows, columns, across},
                           .number_count = 3,
                           .groups = across * clua_divide_up(rows, 32 / patch_runs * 2 * UNROLL)};
}

static clua_skeleton shape_cpu_line(const clua_planner *self, clua_step *step) {
    const clua_body *body = step->body;
    clua_step_pack(self, step, body->variable_count > 1 ? CPU_PIECED_WIDTH : CPU_WIDTH, 0);
    int64_t part = clua_divide_up(body->size, self->profile->compute_units * CPU_PARTS_PER_CORE);
    int64_t least = CPU_LEAST_PART / clua_clamp(clua_body_cost(body) / 16, 1, 256);
    part = clua_round_up(part < least ? least : part, step->run.width);
    return (clua_skeleton){"map_cpu.cl",      "map",
                           .group_size = 1,   .numbers = {body->size, part},
                           .number_count = 2, .groups = clua_divide_up(body->size, part)};
}

/* Enough runs that each item has 16 bytes of every input in flight. */
static int choose_unroll(const clua_step *step) {
    int length = clua_body_length(step->body);
    if (length > LONG_BODY) return length > VERY_LONG_BODY ? 1 : 2;
    size_t narrowest = 16;
    for (const clua_value *value = step->body->values; value; value = value->next)
        if (value->kind == CLUA_VALUE_LOAD && clua_value_size(value) < narrowest)
            narrowest = clua_value_size(value);
    return (int)clua_clamp(16 / ((int64_t)narrowest * step->run.width), 1, 4);
}

static clua_skeleton shape_gpu_line(const clua_planner *self, clua_step *step) {
    clua_step_pack(self, step, 0, 0);
    int group_size = clua_group_size(self->profile, 0), unroll = choose_unroll(step);
    int64_t size = step->body->size;
    return (clua_skeleton){"map_gpu.cl",
                           "map",
                           .group_size = group_size,
                           .unroll = unroll,
                           .numbers = {size},
                           .number_count = 1,
                           .groups = clua_divide_up(size, (int64_t)group_size * unroll * step->run.width)};
}

void clua_shape_map(clua_planner *self, clua_step step) {
    bool may_tile = step.run.cpu || clua_group_size(self->profile, 0) == 256;
    int64_t columns = may_tile ? find_tile_columns(step.body) : 0;
    if (step.kind == CLUA_STEP_KERNEL) {
        clua_step_pack(self, &step, CPU_ITEMS_WIDTH, 0);
        if (clua_body_cost(step.body) > CLUA_COSTLY_BODY && step.skeleton.unroll) step.skeleton.unroll = 1;
    } else if (columns) {
        step.skeleton = shape_tiles(self, &step, columns);
    } else {
        step.skeleton = step.run.cpu ? shape_cpu_line(self, &step) : shape_gpu_line(self, &step);
    }
    clua_planner_add_step(self, &step);
}

/* The step comes with its `times` as the skeleton's second number. */
void clua_shape_loop(clua_planner *self, clua_step step) {
    clua_step_pack(self, &step, CPU_WIDTH, 1);
    clua_skeleton *skeleton = &step.skeleton;
    skeleton->file = "iterate.cl", skeleton->kernel = "iterate";
    skeleton->group_size = step.run.cpu ? 1 : (clua_group_size(self->profile, 0) + 1) / 2;
    skeleton->groups = clua_divide_up(step.body->size, (int64_t)skeleton->group_size * step.run.width);
    skeleton->numbers[0] = step.body->size, skeleton->number_count = 2;
    clua_planner_add_step(self, &step);
}
