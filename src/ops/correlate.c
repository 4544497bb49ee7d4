#include "ops/correlate.h"

#include "base/embedded.h"
#include "base/integers.h"
#include "exec/cache.h"
#include "exec/evaluate.h"
#include "graph/scalar.h"
#include "runtime/queue.h"

/* kernels/skeletons/correlate.cl says what these are. */
typedef struct {
    int team, lanes, band, group;
} tuning;

static const tuning cpu = {.team = 1, .lanes = 16, .band = 1, .group = 8};
static const tuning gpu = {.team = 32, .lanes = 1, .band = 8, .group = 256};

typedef struct {
    clua_array output, input, weights;
    const clua_filter *filter;
    double outside;
    tuning tuning;
} pass;

static cl_kernel fetch_kernel(const pass *self, clua_error *error) {
    const clua_filter *filter = self->filter;
    double reach = (double)clua_shape_size(&self->weights.layout.shape) * (double)filter->lengths[3];
    bool small = (double)clua_shape_size(&self->input.layout.shape) + reach < 0x1p29;
    clua_text holes = {0};
    clua_text_format(&holes, "#define REAL %s\n#define INDEX %s\n#define TEAM %d\n#define LANES %d\n%s",
                     clua_dtypes[self->input.dtype].stored, small ? "int" : "long", self->tuning.team,
                     self->tuning.lanes, clua_embedded_find("kernels/lib/ndimage/border.cl"));
    cl_kernel kernel = NULL;
    if (clua_text_check(&holes, error))
        kernel = clua_kernel_fetch(clua_array_context(&self->input), "kernels/skeletons/correlate.cl",
                                   holes.data, "correlate", error);
    clua_text_free(&holes);
    return kernel;
}

static cl_int set_arguments(cl_kernel kernel, const pass *self, cl_int band) {
    cl_double outside;
    clua_scalar_store((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = self->outside}, self->input.dtype,
                      &outside);
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {
        {sizeof(cl_mem), &self->output.storage->block->memory},
        {sizeof(cl_mem), &self->input.storage->block->memory},
        {sizeof(cl_long), &self->input.layout.offset},
        {sizeof(cl_mem), &self->weights.storage->block->memory},
        {sizeof(cl_long), &self->weights.layout.offset},
        {sizeof *self->filter, self->filter},
        {clua_dtypes[self->input.dtype].size, &outside},
        {sizeof band, &band},
    };
    cl_int status = CL_SUCCESS;
    for (cl_uint k = 0; k < CLUA_COUNT(arguments) && status == CL_SUCCESS; k++)
        status = clSetKernelArg(kernel, k, arguments[k].size, arguments[k].value);
    return status;
}

static bool launch(const pass *self, clua_error *error) {
    const cl_long *lengths = self->filter->lengths;
    const tuning *shape = &self->tuning;
    int64_t rows = lengths[0] * lengths[1], band = rows < shape->band ? rows : shape->band;
    int64_t row_items =
        clua_round_up(lengths[2] * lengths[3], 4 * shape->team * shape->lanes) / 4 / shape->lanes;
    clua_last_use *uses[] = {&self->output.storage->block->last_use, &self->input.storage->block->last_use,
                             &self->weights.storage->block->last_use};
    clua_launch command = {
        .kernel = fetch_kernel(self, error),
        .dimensions = 1,
        .global = {(size_t)clua_round_up(clua_round_up(rows, band) * row_items, shape->group)},
        .group = {(size_t)shape->group},
        .uses = uses,
        .use_count = CLUA_COUNT(uses),
        .name = "correlate",
        .bytes = 2 * clua_array_bytes(&self->input)};
    return command.kernel &&
           clua_status_check(set_arguments(command.kernel, self, (cl_int)band), "clSetKernelArg", error) &&
           clua_queue_launch(clua_array_context(&self->input), &command, error);
}

bool clua_correlate(const clua_array *input, const clua_array *weights, const clua_filter *filter,
                    double outside, clua_array *result, clua_error *error) {
    clua_context *context = clua_array_context(input);
    pass self = {
        .filter = filter, .outside = outside, .tuning = clua_context_tuned_for_cpu(context) ? cpu : gpu};
    while ((size_t)self.tuning.group > context->device.max_group_size) self.tuning.group /= 2;
    bool done = clua_array_contiguous(input, &self.input, error) &&
                clua_array_contiguous(weights, &self.weights, error) &&
                clua_array_empty(context, input->dtype, &input->layout.shape, &self.output, error) &&
                (clua_array_bytes(input) == 0 || launch(&self, error));
    clua_array_release(&self.input);
    clua_array_release(&self.weights);
    return clua_array_deliver(done, &self.output, result);
}
