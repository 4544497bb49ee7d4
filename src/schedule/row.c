/* The shapes of row kernels, which keep a row on chip from its folds to their uses. */
#include "base/integers.h"
#include "schedule/planner.h"

enum {
    CPU_WIDTH = 512,
    LARGEST_TEAM = 1024,
    USUAL_SHARE = 8,        /* of a row for each work-item: more makes a longer build, and no faster kernel */
    FOLDS_OF_LONG_ROWS = 4, /* each keeps something more in registers */
    LARGEST_ITEM = 32,
};

/* Only a device that says how many lanes it has is known to fit a kernel to a group of more than 256. */
static int largest_team(const clua_device_profile *profile) {
    if (profile->lanes > 1 && profile->max_group_size >= LARGEST_TEAM) return LARGEST_TEAM;
    return clua_group_size(profile, LARGEST_ITEM);
}

bool clua_row_fits(const clua_device_profile *profile, clua_space space, int fold_count,
                   const clua_fold *fold) {
    if (space.columns != 1 || space.length <= CLUA_SHORT_AXIS || fold->snippet->item_size > LARGEST_ITEM)
        return false;
    if (profile->cpu_shapes) {
        if (fold->scans) return profile->is_cpu && space.length <= CLUA_CPU_SHORT_ROW;
        return space.length <= CLUA_CPU_ROW || space.slabs >= 4 * profile->compute_units;
    }
    int64_t team = fold->scans && profile->lanes > 1 ? profile->lanes : largest_team(profile);
    bool is_long = space.length > (int64_t)largest_team(profile) * USUAL_SHARE;
    return (fold->scans || fold->snippet->commutes) && space.length <= team * CLUA_ROW_SHARE &&
           (!is_long || fold_count <= FOLDS_OF_LONG_ROWS);
}

static clua_skeleton shape_cpu(const clua_planner *self, clua_step *step) {
    clua_space space = step->space;
    clua_step_pack(self, step, CPU_WIDTH, 0);
    if (self->profile->is_cpu && space.length <= CLUA_CPU_ROW)
        step->row_slots = space.length <= CLUA_CPU_SHORT_ROW ? CLUA_CPU_SHORT_ROW : CLUA_CPU_ROW;
    int64_t batch = clua_cut_batch(self->profile, space, (clua_cut){.parts = 1});
    return (clua_skeleton){"row_cpu.cl", .group_size = 1, .numbers = {space.slabs, space.length, batch},
                           .number_count = 3, .groups = clua_divide_up(space.slabs, batch)};
}

/* A power of two, or one and a half times one, so that few lengths need a kernel of their own. */
static int64_t bucket(int64_t count) {
    int64_t size = 1;
    while (size < count) size *= 2;
    return size >= 4 && size / 4 * 3 >= count ? size / 4 * 3 : size;
}

static clua_skeleton shape_gpu(const clua_planner *self, clua_step *step) {
    const clua_device_profile *profile = self->profile;
    clua_space space = step->space;
    clua_run_wish wish = {.bodies = {step->body}, .period = space.length};
    step->run = clua_run_choose(&wish);
    int most = largest_team(profile), team = 1;
    for (int k = 0; k < step->fold_count; k++)
        if (step->folds[k].scans && profile->lanes > 1) most = profile->lanes;
    int64_t share = step->run.width > USUAL_SHARE ? step->run.width : USUAL_SHARE;
    while (team < most && team * share < space.length) {
        team *= 2;
        if (team >= LARGEST_TEAM / 8) share = share * 2 > CLUA_ROW_SHARE ? CLUA_ROW_SHARE : share * 2;
    }
    int group_size = clua_group_size(profile, LARGEST_ITEM);
    if (team > group_size / 2) group_size = team;
    int64_t unroll = bucket(clua_divide_up(space.length, (int64_t)team * step->run.width));
    step->team = team;
    step->row_slots = unroll * step->run.width;
    return (clua_skeleton){"row_gpu.cl",
                           .helper =
                               profile->lanes > 1 ? "vendor/shuffle.cl vendor/row_lanes.cl" : "row_local.cl",
                           .group_size = group_size,
                           .unroll = (int)unroll,
                           .numbers = {space.slabs, space.length},
                           .number_count = 2,
                           .groups = clua_divide_up(space.slabs, group_size / team)};
}

void clua_shape_row(clua_planner *self, clua_step step) {
    step.skeleton = step.run.cpu ? shape_cpu(self, &step) : shape_gpu(self, &step);
    step.skeleton.kernel = "rows";
    clua_planner_add_step(self, &step);
}
