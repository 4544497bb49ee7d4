/* Keeping the engines' plans, and finding the memory for a transform. */
#include "ops/fft.h"

#include "base/cache.h"
#include "exec/evaluate.h"
#include "exec/read.h"
#include "exec/write.h"
#include "ops/fft/choice.h"
#include "runtime/process.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

#include <stdlib.h>

enum { KEPT_PLANS = 128 };

static void release_plan(void *value) {
    clua_fft_plan *plan = value;
    plan->engine->release(plan);
    free(plan);
}

static void release_plans(void *plans) {
    clua_cache_destroy(plans);
}

static clua_cache *find_plans(clua_context *context, clua_error *error) {
    clua_attachment *slot = &context->attached[CLUA_SLOT_FFT];
    if (!slot->state) slot->state = clua_cache_create(KEPT_PLANS, release_plan, error);
    if (slot->state) slot->release = release_plans;
    return slot->state;
}

/* The plan is borrowed until the next call. */
static clua_fft_plan *find_plan(const clua_fft_plan *wanted, clua_error *error) {
    const clua_fft_problem *problem = &wanted->problem;
    const int64_t key[] = {(intptr_t)wanted->engine, problem->outer, problem->length,
                           problem->inner,           problem->kind,  problem->is_double};
    clua_cache *plans = find_plans(wanted->context, error);
    if (!plans) return NULL;
    clua_fft_plan *plan = clua_cache_find(plans, key, sizeof key);
    if (plan) return plan;

    plan = clua_allocate(wanted->engine->plan_size, error);
    if (!plan) return NULL;
    *plan = *wanted;
    if (plan->engine->prepare(plan, error))
        return clua_cache_insert(plans, key, sizeof key, plan, error) ? plan : NULL;
    release_plan(plan);
    return NULL;
}

/* Whether the layout is row-major for some order of its axes. */
static bool is_packed(const clua_layout *layout) {
    for (int axis = 0; axis < layout->shape.ndim; axis++)
        if (layout->strides[axis] < 0 && layout->shape.lengths[axis] > 1) return false;
    return clua_layout_is_dense(layout);
}

/* A packed layout with the same order of axes, at offset 0, with another length along one axis. */
static clua_layout resize_axis(clua_layout layout, int axis, int64_t length) {
    int64_t inner = layout.strides[axis], old_length = layout.shape.lengths[axis];
    for (int other = 0; other < layout.shape.ndim; other++)
        if (layout.strides[other] > inner)
            layout.strides[other] = layout.strides[other] / old_length * length;
    layout.shape.lengths[axis] = length;
    layout.offset = 0;
    return layout;
}

static clua_fft_problem describe(const clua_array *input, const clua_fft_request *request) {
    const clua_shape *shape = &input->layout.shape;
    clua_layout layout = is_packed(&input->layout) ? input->layout : clua_layout_row_major(shape);
    int64_t inner = layout.strides[request->axis];
    return (clua_fft_problem){.outer = clua_shape_size(shape) / shape->lengths[request->axis] / inner,
                              .length = request->length,
                              .inner = inner,
                              .kind = request->kind,
                              .is_double = clua_dtype_is_double(input->dtype)};
}

/* The arrays and scratch of one transform. */
typedef struct {
    clua_fft_plan *plan;
    clua_array input, output;
    bool expendable;
    clua_block *scratch;
} transform;

/* Replaces a packed input by a copy at the start of a block of its own. */
static bool copy_input(transform *job, clua_error *error) {
    clua_array *input = &job->input, copy = {0};
    if (!clua_array_empty(job->plan->context, input->dtype, &input->layout.shape, &copy, error)) return false;
    bool copied =
        clua_block_copy(copy.storage->block, 0, input->storage->block, clua_array_byte_offset(input),
                        clua_array_bytes(input), (clua_order){0}, error);
    copy.layout = input->layout;
    copy.layout.offset = 0;
    clua_array_release(input);
    *input = copy;
    job->expendable = true;
    return copied;
}

static bool stage_input(transform *job, const clua_array *input, clua_error *error) {
    if (!is_packed(&input->layout)) {
        bool gathered = clua_array_contiguous(input, &job->input, error);
        job->expendable = job->input.storage != input->storage;
        return gathered;
    }
    job->input = clua_array_share(input);
    job->expendable = job->expendable && !input->read_only && input->layout.offset == 0;
    if (job->expendable) return clua_array_prepare_write(input, error);
    if (!clua_array_evaluate(input, error)) return false;
    bool usable = !job->plan->spoils_input && clua_array_byte_offset(input) <= job->plan->max_offset;
    return usable || copy_input(job, error);
}

static bool stage_output(transform *job, int axis, clua_error *error) {
    const clua_fft_problem *problem = &job->plan->problem;
    if (job->expendable && job->plan->works_in_place) {
        job->output = clua_array_share(&job->input);
        return true;
    }
    int64_t length = problem->kind == CLUA_FFT_FROM_REAL ? problem->length / 2 + 1 : problem->length;
    clua_layout layout = resize_axis(job->input.layout, axis, length);
    clua_dtype dtype = problem->is_double ? CLUA_COMPLEX128 : CLUA_COMPLEX64;
    if (problem->kind == CLUA_FFT_TO_REAL) dtype = clua_dtype_real(dtype);
    if (!clua_array_empty(job->plan->context, dtype, &layout.shape, &job->output, error)) return false;
    job->output.layout = layout;
    return true;
}

static bool stage_scratch(transform *job, clua_error *error) {
    if (job->plan->scratch_size == 0) return true;
    job->scratch = clua_block_allocate(job->plan->context, job->plan->scratch_size, error);
    return job->scratch != NULL;
}

/* A recording names the plan, since it may outlast it. */
typedef struct {
    clua_fft_plan wanted;
    size_t offset;
    int block_count;
} pass;

/* The blocks are the output, the input, and any scratch. */
static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const pass *self = details;
    clua_fft_plan *plan = find_plan(&self->wanted, error);
    if (!plan) return false;
    for (int k = 0; k < self->block_count; k++)
        if (!clua_queue_claim(plan->context->queue, &blocks[k]->last_use, error)) return false;
    clua_fft_operands operands = {blocks[1], blocks[0], self->block_count > 2 ? blocks[2] : NULL,
                                  self->offset};
    return plan->engine->run(plan, &operands, error);
}

static bool perform(const transform *job, const clua_fft_plan *wanted, clua_error *error) {
    pass self = {*wanted, clua_array_byte_offset(&job->input), job->scratch ? 3 : 2};
    clua_block *blocks[] = {job->output.storage->block, job->input.storage->block, job->scratch};
    const bool written[] = {true, job->expendable, true};
    clua_task task = {run, &self, sizeof self, blocks, written, .count = self.block_count};
    if (clua_task_perform(wanted->context, &task, error)) return true;
    if (job->expendable) error->out_of_memory = false; /* the input may be gone, so this cannot be repeated */
    return false;
}

bool clua_fft_transform(const clua_array *input, const clua_fft_request *request, clua_fft_verdict *verdict,
                        clua_array *result, clua_error *error) {
    clua_context *context = clua_array_context(input);
    clua_fft_plan wanted = {.context = context, .problem = describe(input, request)};
    if (!clua_process_check(error) || !(wanted.engine = clua_fft_choose(context, &wanted.problem, error)))
        return false;
    *verdict = wanted.engine->judge(context, &wanted.problem);
    if (*verdict != CLUA_FFT_ACCEPTED) return true;

    transform job = {.plan = find_plan(&wanted, error), .expendable = request->expendable};
    bool done = job.plan && stage_input(&job, input, error) && stage_output(&job, request->axis, error) &&
                stage_scratch(&job, error) && perform(&job, &wanted, error);
    if (!done && clua_fft_dismiss(&wanted, error) && !(job.plan && job.plan->works_in_place))
        error->out_of_memory = true, error->retried = false; /* so that the caller repeats it */
    clua_block_release(job.scratch);
    clua_array_release(&job.input);
    return clua_array_deliver(done, &job.output, result);
}
