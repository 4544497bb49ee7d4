/* Planning a job: its steps, its operands, and how a kernel reaches their elements. */
#include "jit/job.h"

#include <string.h>

size_t clua_job_element_size(const clua_job *job, clua_dtype dtype) {
    return dtype == CLUA_ITEM ? job->work.fold->item_size : clua_dtypes[dtype].size;
}

int clua_job_group_size(const clua_job *job, size_t bytes) {
    const clua_device *device = &job->context->device;
    size_t size = 256, memory = device->local_memory < 32768 ? (size_t)device->local_memory : 32768;
    while (size > 1 && (size > device->max_group_size || (size + 1) * bytes > memory)) size /= 2;
    return (int)size;
}

static bool too_large(clua_error *error) {
    return clua_fail(error, "the expression has too many operands for one kernel");
}

/* The step from `first` on that already reads the same input, or -1. */
static int find_input(const clua_job *job, const clua_node *node, int first) {
    for (int k = first; k < job->step_count; k++)
        if (clua_node_is_input(job->steps[k].node) && clua_node_same_input(job->steps[k].node, node))
            return k;
    return -1;
}

static void add_operand(clua_job *job, const clua_node *node, const clua_target *memory) {
    clua_job_operand *operand = &job->operands[job->operand_count++];
    *operand = (clua_job_operand){node, memory->block, memory->dtype, memory->layout, CLUA_ACCESS_POINTER, 0};
    if (node && !clua_node_is_strided(node)) return;
    operand->access = CLUA_ACCESS_LOCATED;
    clua_layout_broadcast(&operand->layout, &job->work.shape);
}

/* Leaves the node's step in its slot. */
static bool add_step(clua_job *job, clua_node *node, int first, clua_error *error) {
    node->slot = clua_node_is_input(node) ? find_input(job, node, first) : -1;
    if (node->slot >= 0) return true;
    if (job->step_count == CLUA_MAX_NODES || job->operand_count == CLUA_MAX_OPERANDS ||
        job->link_count + node->arity > (int)CLUA_COUNT(job->links))
        return too_large(error);
    node->slot = job->step_count++;
    job->steps[node->slot] = (clua_step){node, job->operand_count, &job->links[job->link_count]};
    for (int k = 0; k < node->arity; k++) job->links[job->link_count++] = (uint16_t)node->arguments[k]->slot;
    if (clua_node_is_input(node))
        add_operand(job, node, &(clua_target){node->block, node->dtype, node->layout, 0});
    job->faults |= node->snippet && node->snippet->faults;
    return true;
}

static bool add_steps(clua_job *job, clua_node *const *roots, int count, int *results, clua_error *error) {
    clua_graph graph;
    clua_graph_begin(&graph, job->context);
    for (int k = 0; k < count; k++)
        if (!clua_graph_add(&graph, roots[k])) return too_large(error);
    int first = job->step_count;
    for (int k = 0; k < graph.count; k++)
        if (!add_step(job, graph.nodes[k], first, error)) return false;
    for (int k = 0; k < count; k++) results[k] = roots[k]->slot;
    return true;
}

bool clua_job_begin(clua_job *job, clua_context *context, const clua_work *work, clua_error *error) {
    job->context = context;
    job->work = *work;
    job->cpu = clua_context_tuned_for_cpu(context);
    job->step_count = job->link_count = job->operand_count = 0;
    job->faults = false;
    job->size = clua_shape_size(&work->shape);
    if (!add_steps(job, work->roots, work->root_count, job->results, error)) return false;
    job->sink_begin = job->step_count;
    if (work->sink && !add_steps(job, &work->sink, 1, &job->results[work->root_count], error)) return false;

    int targets = work->targets ? work->root_count : 0;
    if (job->operand_count + targets > CLUA_MAX_OPERANDS) return too_large(error);
    job->target_begin = job->operand_count;
    for (int k = 0; k < targets; k++) add_operand(job, NULL, &work->targets[k]);
    return true;
}

const clua_layout *clua_job_largest_input(const clua_job *job) {
    const clua_layout *largest = NULL;
    size_t most = 0;
    for (int k = 0; k < job->target_begin; k++) {
        const clua_job_operand *operand = &job->operands[k];
        if (operand->node->kind != CLUA_NODE_LOAD) continue;
        clua_layout distinct = clua_layout_distinct(&operand->layout);
        size_t bytes = (size_t)clua_shape_size(&distinct.shape) * clua_job_element_size(job, operand->dtype);
        if (bytes > most) most = bytes, largest = &operand->layout;
    }
    return largest;
}

/* Whether every operand steps through its axis `from` as a continuation of the merged axis `into`. */
static bool continues(const clua_job *job, int into, int from, int64_t length) {
    for (int k = 0; k < job->operand_count; k++) {
        const int64_t *strides = job->operands[k].layout.strides;
        if (job->operands[k].access != CLUA_ACCESS_POINTER &&
            (uint64_t)strides[into] != (uint64_t)strides[from] * (uint64_t)length)
            return false;
    }
    return true;
}

static void merge_axes(clua_job *job, const clua_shape *shape) {
    clua_shape merged = {0};
    for (int axis = 0; axis < shape->ndim && job->size > 1; axis++) {
        int64_t length = shape->lengths[axis];
        if (length == 1) continue;
        if (merged.ndim == 0 || !continues(job, merged.ndim - 1, axis, length))
            merged.lengths[merged.ndim++] = 1;
        merged.lengths[merged.ndim - 1] *= length;
        for (int k = 0; k < job->operand_count; k++)
            job->operands[k].layout.strides[merged.ndim - 1] = job->operands[k].layout.strides[axis];
    }
    /* With one element or none any strides will do, and these give the kernel of the usual case. */
    for (int k = 0; k < job->operand_count && merged.ndim == 0; k++) job->operands[k].layout.strides[0] = 1;
    job->shape = merged.ndim ? merged : (clua_shape){1, {1}};
}

static bool same_strides(const clua_job *job, const int64_t *a, const int64_t *b) {
    return memcmp(a, b, (size_t)job->shape.ndim * sizeof *a) == 0;
}

static clua_access classify(const clua_job *job, const int64_t *strides) {
    static const int64_t zeros[CLUA_MAX_AXES];
    if (same_strides(job, strides, clua_layout_row_major(&job->shape).strides)) return CLUA_ACCESS_FLAT;
    if (same_strides(job, strides, zeros)) return CLUA_ACCESS_UNIFORM;
    int64_t step = strides[job->shape.ndim - 1];
    return step == 1 ? CLUA_ACCESS_UNIT : step == 0 ? CLUA_ACCESS_SAME : CLUA_ACCESS_STRIDED;
}

void clua_job_arrange(clua_job *job, const int *order) {
    /* Leaves room for a skeleton to step a tile past the end. */
    const double narrow_limit = 0x1p31 - 0x1p24;
    clua_layout space = {.shape = job->work.shape};
    if (order) clua_layout_permute(&space, order);
    for (int k = 0; k < job->operand_count && order; k++)
        if (job->operands[k].access != CLUA_ACCESS_POINTER)
            clua_layout_permute(&job->operands[k].layout, order);
    merge_axes(job, &space.shape);

    double positions = 1;
    for (int axis = 0; axis < space.shape.ndim; axis++)
        if (space.shape.lengths[axis]) positions *= (double)space.shape.lengths[axis];
    job->wide = positions > narrow_limit;
    for (int k = 0; k < job->operand_count; k++) {
        clua_job_operand *operand = &job->operands[k];
        if (operand->access == CLUA_ACCESS_POINTER) continue;
        operand->layout.shape = job->shape;
        operand->access = classify(job, operand->layout.strides);
        job->wide |= clua_layout_reach(&operand->layout) > narrow_limit;
        while (job->operands[operand->strides].access != operand->access ||
               !same_strides(job, job->operands[operand->strides].layout.strides, operand->layout.strides))
            operand->strides++;
    }
}

static bool is_contiguous_in_run(const clua_job_operand *operand) {
    return operand->block && (operand->access == CLUA_ACCESS_FLAT || operand->access == CLUA_ACCESS_UNIT);
}

/* The size of the largest element that is read or written side by side. */
static size_t widest_element(const clua_job *job) {
    size_t widest = 0;
    for (int k = 0; k < job->operand_count; k++) {
        size_t size = clua_job_element_size(job, job->operands[k].dtype);
        if (is_contiguous_in_run(&job->operands[k]) && size > widest) widest = size;
    }
    return widest ? widest : 4;
}

static bool allows_wide_loads(const clua_job *job, int64_t width, int64_t period) {
    int last = job->shape.ndim - 1;
    if (period % width || (last > 0 && job->shape.lengths[last] % width)) return false;
    for (int k = 0; k < job->operand_count; k++) {
        const clua_job_operand *operand = &job->operands[k];
        if (!is_contiguous_in_run(operand)) continue;
        size_t size = clua_job_element_size(job, operand->dtype);
        if (size & (size - 1) || operand->layout.offset % width) return false;
        for (int axis = 0; axis < last; axis++)
            if (operand->layout.strides[axis] % width) return false;
    }
    return true;
}

static int choose_width(const clua_job *job, int cpu_width, int64_t period) {
    enum {
        WIDE_LOAD = 16,
        SMALL_WIDTH = 32,
        GPU_ITEM_BYTES = 64,
        CPU_ITEM_BYTES = 32768,
        CPU_STACK_BYTES = 1 << 20
    };
    size_t widest = widest_element(job), item_size = job->work.fold ? job->work.fold->item_size : 1;
    size_t width = job->cpu ? (size_t)cpu_width * (widest < 4 ? 4 / widest : 1) : WIDE_LOAD;
    while (!job->cpu && width > 1 &&
           (width * widest > WIDE_LOAD || !allows_wide_loads(job, (int64_t)width, period)))
        width /= 2;
    while (width > 1 && width * item_size > (job->cpu ? CPU_ITEM_BYTES : GPU_ITEM_BYTES)) width /= 2;
    /* A step keeps at most 16 bytes of each element, on the stack of a driver's thread, which may be 2 MB. */
    while (width * (size_t)job->step_count * 16 > CPU_STACK_BYTES) width /= 2;
    /* A GPU in the CPU's tuning reserves these private arrays for every thread that it could run. */
    if (!job->context->device.is_cpu && width > SMALL_WIDTH) width = SMALL_WIDTH;
    return (int)width;
}

void clua_job_pack(clua_job *job, int cpu_width, int64_t period) {
    enum { SHORT_ROW = 16 };
    job->width = choose_width(job, cpu_width, period);
    bool by_element = job->cpu ? job->shape.ndim > 1 && job->shape.lengths[job->shape.ndim - 1] < SHORT_ROW
                               : job->width == 1;
    job->index_aligned = !job->cpu;
    for (int k = 0; k < job->operand_count; k++) {
        clua_job_operand *operand = &job->operands[k];
        if (operand->access > CLUA_ACCESS_LOCATED && (by_element || !operand->block))
            operand->access = CLUA_ACCESS_LOCATED;
        if (!operand->block && operand->access == CLUA_ACCESS_FLAT)
            job->index_aligned &= operand->layout.offset % job->width == 0;
    }
}
