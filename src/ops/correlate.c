#include "ops/correlate.h"

#include "base/embedded.h"
#include "base/integers.h"
#include "exec/cache.h"
#include "exec/evaluate.h"
#include "graph/scalar.h"
#include "runtime/queue.h"
#include "runtime/task.h"

/* kernels/skeletons/correlate.cl says what these are. */
typedef struct {
    int team, lanes, band, group;
} tuning;

static const tuning cpu = {.team = 1, .lanes = 16, .band = 1, .group = 8};
static const tuning gpu = {.team = 32, .lanes = 1, .band = 8, .group = 256};

enum { OUTPUT, INPUT, WEIGHTS, BLOCKS };

typedef struct {
    clua_filter filter;
    clua_dtype dtype;
    double outside;
    tuning tuning;
    cl_long size, weight_count, input_offset, weights_offset;
} pass;

static const clua_built *fetch_kernel(clua_context *context, const pass *self, clua_error *error) {
    bool small = (double)self->size + (double)self->weight_count * (double)self->filter.lengths[3] < 0x1p29;
    clua_text holes = {0};
    clua_text_format(&holes, "#define REAL %s\n#define INDEX %s\n#define TEAM %d\n#define LANES %d\n%s",
                     clua_dtypes[self->dtype].stored, small ? "int" : "long", self->tuning.team,
                     self->tuning.lanes, clua_embedded_find("kernels/lib/ndimage/border.cl"));
    const clua_built *kernel = NULL;
    if (clua_text_check(&holes, error))
        kernel = clua_kernel_fetch(context, "kernels/skeletons/correlate.cl", holes.data, "correlate", error);
    clua_text_free(&holes);
    return kernel;
}

static cl_int set_arguments(cl_kernel kernel, const pass *self, clua_block *const *blocks, cl_int band) {
    cl_double outside;
    clua_scalar_store((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = self->outside}, self->dtype, &outside);
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {
        {sizeof(cl_mem), &blocks[OUTPUT]->memory}, {sizeof(cl_mem), &blocks[INPUT]->memory},
        {sizeof(cl_long), &self->input_offset},    {sizeof(cl_mem), &blocks[WEIGHTS]->memory},
        {sizeof(cl_long), &self->weights_offset},  {sizeof self->filter, &self->filter},
        {clua_dtypes[self->dtype].size, &outside}, {sizeof band, &band},
    };
    cl_int status = CL_SUCCESS;
    for (cl_uint k = 0; k < CLUA_COUNT(arguments) && status == CL_SUCCESS; k++)
        status = clSetKernelArg(kernel, k, arguments[k].size, arguments[k].value);
    return status;
}

static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const pass *self = details;
    clua_context *context = blocks[OUTPUT]->context;
    const clua_built *kernel = fetch_kernel(context, self, error);
    if (!kernel) return false;
    int64_t group = clua_clamp((int64_t)kernel->needs.largest_group, 1, self->tuning.group);
    const cl_long *lengths = self->filter.lengths;
    const tuning *shape = &self->tuning;
    int64_t rows = lengths[0] * lengths[1], band = rows < shape->band ? rows : shape->band;
    int64_t row_items =
        clua_round_up(lengths[2] * lengths[3], 4 * shape->team * shape->lanes) / 4 / shape->lanes;
    clua_last_use *uses[] = {&blocks[OUTPUT]->last_use, &blocks[INPUT]->last_use, &blocks[WEIGHTS]->last_use};
    clua_launch command = {.kernel = kernel->handle,
                           .dimensions = 1,
                           .global = {(size_t)clua_round_up(clua_round_up(rows, band) * row_items, group)},
                           .group = {(size_t)group},
                           .uses = uses,
                           .use_count = CLUA_COUNT(uses),
                           .name = "correlate",
                           .bytes = 2 * (uint64_t)self->size * clua_dtypes[self->dtype].size,
                           .work = clua_lead_kind(0, (uint64_t)self->weight_count)};
    return clua_status_check(set_arguments(command.kernel, self, blocks, (cl_int)band), "clSetKernelArg",
                             error) &&
           clua_queue_launch(context, &command, error);
}

static bool perform(const clua_array *arrays, const clua_filter *filter, double outside, clua_error *error) {
    clua_context *context = clua_array_context(&arrays[INPUT]);
    pass self = {.filter = *filter,
                 .dtype = arrays[INPUT].dtype,
                 .outside = outside,
                 .tuning = clua_context_tuned_for_cpu(context) ? cpu : gpu,
                 .size = clua_shape_size(&arrays[INPUT].layout.shape),
                 .weight_count = clua_shape_size(&arrays[WEIGHTS].layout.shape),
                 .input_offset = arrays[INPUT].layout.offset,
                 .weights_offset = arrays[WEIGHTS].layout.offset};
    clua_block *blocks[BLOCKS];
    for (int k = 0; k < BLOCKS; k++) blocks[k] = arrays[k].storage->block;
    clua_task task = {run, &self, sizeof self, blocks, .count = BLOCKS};
    return self.size == 0 || clua_task_perform(context, &task, error);
}

bool clua_correlate(const clua_array *input, const clua_array *weights, const clua_filter *filter,
                    double outside, clua_array *result, clua_error *error) {
    clua_array arrays[BLOCKS] = {{0}};
    bool done = clua_array_contiguous(input, &arrays[INPUT], error) &&
                clua_array_contiguous(weights, &arrays[WEIGHTS], error) &&
                clua_array_empty(clua_array_context(input), input->dtype, &input->layout.shape,
                                 &arrays[OUTPUT], error) &&
                perform(arrays, filter, outside, error);
    clua_array_release(&arrays[INPUT]);
    clua_array_release(&arrays[WEIGHTS]);
    return clua_array_deliver(done, &arrays[OUTPUT], result);
}
