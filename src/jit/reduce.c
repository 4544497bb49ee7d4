#include "jit/reduce.h"

#include "jit/map.h"

static const char *const result_holes[] = {
#define X(id, name, kind, size, stored, computed) "#define FOLD_RESULT " stored "\n",
    CLUA_DTYPE_TABLE(X)
#undef X
        [CLUA_ITEM] = NULL,
};

static clua_skeleton plan_gpu_rows(const clua_job *job, clua_fold_space space, clua_fold_cut cut) {
    int group_size = clua_job_group_size(job, job->work.fold->item_size);
    int unroll = job->step_count > 32 ? 1 : 4;
    int64_t longest = cut.part < space.length ? cut.part : space.length, shift = 0;
    while (2 << shift <= group_size && ((int64_t)8 * job->width << shift) <= longest) shift++;
    return (clua_skeleton){"kernels/reduce_rows_gpu.cl",
                           .group_size = group_size,
                           .unroll = unroll,
                           .numbers = {0, space.slabs, space.length, cut.part, cut.parts, shift},
                           .number_count = 6,
                           .groups = clua_divide_up(space.slabs * cut.parts, group_size >> shift)};
}

static clua_skeleton plan_cpu_rows(const clua_job *job, clua_fold_space space, clua_fold_cut cut) {
    int64_t batch = clua_fold_batch(job, space, cut);
    return (clua_skeleton){"kernels/reduce_rows_cpu.cl",
                           .group_size = 1,
                           .unroll = 1,
                           .numbers = {0, space.slabs, space.length, cut.part, cut.parts, batch},
                           .number_count = 6,
                           .groups = clua_divide_up(space.slabs * cut.parts, batch)};
}

static clua_skeleton plan_columns(const clua_job *job, clua_fold_space space, clua_fold_cut cut) {
    clua_skeleton skeleton = clua_fold_columns_skeleton(job, space, cut, 1);
    skeleton.file = job->cpu ? "kernels/reduce_columns_cpu.cl" : "kernels/reduce_columns_gpu.cl";
    skeleton.unroll = job->cpu ? 16 : job->step_count > 32 ? 2 : 8;
    return skeleton;
}

bool clua_reduce_pass(const clua_job *job, clua_fold_space space, clua_fold_cut cut, bool by_columns,
                      clua_block *results, clua_dtype dtype, bool finished, clua_error *error) {
    clua_skeleton skeleton = by_columns ? plan_columns(job, space, cut)
                             : job->cpu ? plan_cpu_rows(job, space, cut)
                                        : plan_gpu_rows(job, space, cut);
    skeleton.kernel = "reduce";
    skeleton.helpers[1] = "kernels/reduce_result.cl";
    skeleton.defines = result_holes[dtype];
    skeleton.blocks[skeleton.block_count++] = results;
    skeleton.numbers[0] = finished;
    return clua_job_launch(job, &skeleton, error);
}

static bool is_folded(unsigned axes, int axis) {
    return axes >> axis & 1;
}

/* The first kept axis that should count among the columns, or the number of axes if none should. Columns suit
 * an input whose neighbours in memory go to different results, unless they are too few to occupy a GPU. */
static int find_first_column(const clua_job *job, unsigned axes) {
    enum { FEW_COLUMNS = 64, SMALL_INPUT = 1 << 20 };
    const clua_shape *shape = &job->work.shape;
    const clua_layout *input = clua_job_largest_input(job);
    int order[CLUA_MAX_AXES] = {0, 1, 2, 3, 4, 5, 6, 7}, first = shape->ndim;
    clua_layout flat = clua_layout_row_major(shape);
    clua_order_by_stride(input ? input : &flat, order, shape->ndim);
    if (shape->ndim == 0 || is_folded(axes, order[shape->ndim - 1])) return shape->ndim;

    int64_t columns = 1;
    for (int fastest = order[shape->ndim - 1]; first > 0; first--) {
        if (first <= fastest && is_folded(axes, first - 1)) break;
        if (!is_folded(axes, first - 1)) columns *= shape->lengths[first - 1];
    }
    return !job->cpu && columns < FEW_COLUMNS && job->size <= SMALL_INPUT ? shape->ndim : first;
}

/* Orders the axes as slabs, then those that are folded, then columns. */
static clua_fold_space arrange(clua_job *job, unsigned axes) {
    enum { SLAB, FOLDED, COLUMN, ROLES };
    const clua_shape *shape = &job->work.shape;
    int first_column = find_first_column(job, axes), order[CLUA_MAX_AXES], placed = 0, ends[ROLES];
    int64_t sizes[ROLES] = {1, 1, 1};
    for (int role = 0; role < ROLES; role++) {
        for (int axis = 0; axis < shape->ndim; axis++) {
            if (role != (is_folded(axes, axis) ? FOLDED : axis < first_column ? SLAB : COLUMN)) continue;
            order[placed++] = axis;
            sizes[role] *= shape->lengths[axis];
        }
        ends[role] = placed;
    }
    const clua_layout *input = clua_job_largest_input(job);
    if (input && job->work.fold->commutes)
        clua_order_by_stride(input, order + ends[SLAB], ends[FOLDED] - ends[SLAB]);
    clua_job_arrange(job, order);
    return (clua_fold_space){sizes[SLAB], sizes[FOLDED], sizes[COLUMN]};
}

/* Launches one pass. Unless it was the last, `*rest` is the items that it left. */
static bool reduce_once(const clua_snippet *fold, clua_node *root, unsigned axes, clua_block *results,
                        clua_dtype dtype, clua_node **rest, clua_error *error) {
    clua_job job;
    clua_work work = {.shape = root->layout.shape, .roots = &root, .root_count = 1, .fold = fold};
    if (!clua_job_begin(&job, root->context, &work, error)) return false;
    clua_fold_space space = arrange(&job, axes);
    if (space.slabs == 0 || space.columns == 0) return true;
    bool by_columns = space.columns > 1;
    clua_fold_cut cut =
        by_columns ? clua_fold_cut_columns(&job, space, fold->commutes) : clua_fold_cut_rows(&job, space);
    clua_fold_space left = {space.slabs, cut.parts * cut.stacked, space.columns};
    if (left.length == 1) return clua_reduce_pass(&job, space, cut, by_columns, results, dtype, true, error);

    size_t bytes = (size_t)(left.slabs * left.length * left.columns) * fold->item_size;
    clua_block *items = clua_block_allocate(root->context, bytes, error);
    if (items && clua_reduce_pass(&job, space, cut, by_columns, items, dtype, false, error))
        *rest = clua_fold_items(items, left, error);
    clua_block_release(items);
    return *rest != NULL;
}

bool clua_reduce_launch(const clua_snippet *fold, clua_node *root, unsigned axes, clua_block *results,
                        clua_dtype dtype, clua_error *error) {
    bool ok = true;
    for (clua_node *input = clua_node_retain(root); input; axes = 1U << 1) {
        clua_node *rest = NULL;
        ok = reduce_once(fold, input, axes, results, dtype, &rest, error);
        clua_node_release(input);
        input = rest;
    }
    return ok;
}
