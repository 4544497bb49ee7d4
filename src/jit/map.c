#include "jit/map.h"

#include <stdlib.h>

enum {
    CPU_WIDTH = 64,
    CPU_LEAST_PART = 16384, /* less is not worth another thread */
    CPU_PARTS_A_CORE = 16,
    TILE_SIDE = 64, /* the least that both axes must have */
    CPU_TILE_WIDTH = 16,
    CPU_TILE_BAND = 64,
};

static uint64_t pace(const clua_layout *layout, int axis) {
    bool moves = layout->shape.lengths[axis] > 1 && layout->strides[axis];
    return moves ? (uint64_t)llabs(layout->strides[axis]) : UINT64_MAX;
}

void clua_order_by_stride(const clua_layout *layout, int *axes, int count) {
    for (int k = 1; k < count; k++) {
        int axis = axes[k], place = k;
        for (; place > 0 && pace(layout, axes[place - 1]) < pace(layout, axis); place--)
            axes[place] = axes[place - 1];
        axes[place] = axis;
    }
}

/* The place in `order` of a long axis along which an input is contiguous, though it takes big steps along the
 * last. Otherwise -1. */
static int find_transposed(const clua_job *job, const int *order) {
    const clua_shape *shape = &job->work.shape;
    int last = shape->ndim - 1;
    if (last < 1 || shape->lengths[order[last]] < TILE_SIDE) return -1;
    for (int k = 0; k < job->target_begin; k++) {
        const int64_t *strides = job->operands[k].layout.strides;
        if (job->operands[k].node->kind != CLUA_NODE_LOAD || llabs(strides[order[last]]) < TILE_SIDE)
            continue;
        for (int place = 0; place < last; place++)
            if (llabs(strides[order[place]]) == 1 && shape->lengths[order[place]] >= TILE_SIDE) return place;
    }
    return -1;
}

static clua_skeleton plan_tiles(clua_job *job, int64_t columns) {
    enum { UNROLL = 2 };
    clua_job_pack(job, CPU_TILE_WIDTH, columns);
    int64_t rows = job->size / columns;
    if (job->cpu)
        return (clua_skeleton){"kernels/map_tiles_cpu.cl",
                               "map",
                               .group_size = 1,
                               .unroll = 1,
                               .numbers = {rows, columns, CPU_TILE_BAND},
                               .number_count = 3,
                               .groups = clua_divide_up(rows, CPU_TILE_BAND)};
    int64_t patch_runs = job->width > 1 ? 4 : 8;
    int64_t across = clua_divide_up(columns, 4 * patch_runs * job->width);
    return (clua_skeleton){"kernels/map_tiles_gpu.cl",
                           "map",
                           .group_size = 256,
                           .unroll = UNROLL,
                           .numbers = {rows, columns, across},
                           .number_count = 3,
                           .groups = across * clua_divide_up(rows, 32 / patch_runs * 2 * UNROLL)};
}

/* Enough runs that each item has 16 bytes of every input in flight. Long work takes two, to interleave. */
static int choose_unroll(const clua_job *job) {
    enum { LONG_WORK = 48 };
    size_t narrowest = 16;
    for (int k = 0; k < job->target_begin; k++) {
        size_t size = clua_job_element_size(job, job->operands[k].dtype);
        if (job->operands[k].block && size < narrowest) narrowest = size;
    }
    if (job->step_count > LONG_WORK) return 2;
    return (int)clua_clamp(16 / ((int64_t)narrowest * job->width), 1, 4);
}

static clua_skeleton plan_line(clua_job *job) {
    clua_job_pack(job, CPU_WIDTH, 0);
    if (job->cpu) {
        int64_t part =
            clua_divide_up(job->size, (int64_t)job->context->device.compute_units * CPU_PARTS_A_CORE);
        int64_t least = CPU_LEAST_PART / clua_clamp((int64_t)job->work.roots[0]->bulk.cost / 16, 1, 256);
        part = clua_round_up(part < least ? least : part, job->width);
        return (clua_skeleton){"kernels/map_cpu.cl",
                               "map",
                               .group_size = 1,
                               .unroll = 1,
                               .numbers = {job->size, part},
                               .number_count = 2,
                               .groups = clua_divide_up(job->size, part)};
    }
    int group_size = clua_job_group_size(job, 0), unroll = choose_unroll(job);
    return (clua_skeleton){"kernels/map_gpu.cl",
                           "map",
                           .group_size = group_size,
                           .unroll = unroll,
                           .numbers = {job->size},
                           .number_count = 1,
                           .groups = clua_divide_up(job->size, (int64_t)group_size * unroll * job->width)};
}

bool clua_map_launch(clua_context *context, const clua_work *work, clua_text *listing, clua_error *error) {
    clua_job job;
    if (!clua_job_begin(&job, context, work, error)) return false;
    int order[CLUA_MAX_AXES] = {0, 1, 2, 3, 4, 5, 6, 7}, last = work->shape.ndim - 1;
    if (work->targets) clua_order_by_stride(&work->targets[0].layout, order, work->shape.ndim);
    int transposed = job.cpu || clua_job_group_size(&job, 0) == 256 ? find_transposed(&job, order) : -1;
    if (transposed >= 0) {
        int axis = order[transposed];
        order[transposed] = order[last - 1];
        order[last - 1] = axis;
    }
    clua_job_arrange(&job, order);
    clua_skeleton skeleton =
        transposed >= 0 ? plan_tiles(&job, work->shape.lengths[order[last]]) : plan_line(&job);
    skeleton.listing = listing;
    return clua_job_launch(&job, &skeleton, error);
}
