/* The one way for a generated kernel to reach a queue. */
#include "exec/executable.h"
#include "exec/fault.h"
#include "runtime/transfer.h"
#include "schedule/limits.h"

#include <string.h>

enum { MOST_USES = 4 * CLUA_MOST_BUFFERS + CLUA_MAX_ARGUMENTS };

/* The template is the executable's own, and OpenCL copies it, so it is patched where it lies. */
static void patch_numbers(const clua_parameters *parameters, const clua_trace *trace) {
    for (const clua_patch *patch = parameters->patches; patch < parameters->patches + parameters->patch_count;
         patch++) {
        unsigned char *place = (unsigned char *)parameters->numbers + patch->place;
        if (patch->kind == CLUA_PATCH_CONSTANT) {
            const clua_node *constant = trace->entries[patch->source].node;
            memcpy(place, constant->scalar, clua_dtypes[constant->dtype].size);
            continue;
        }
        int64_t offset = patch->offset + (patch->kind == CLUA_PATCH_MEMORY
                                              ? trace->memories[patch->source].anchor
                                              : clua_entry_anchor(&trace->entries[patch->source]));
        memcpy(place, &offset, sizeof offset);
    }
}

typedef struct {
    cl_kernel kernel;
    cl_uint count;
    cl_int status; /* sticky */
    size_t use_count;
    clua_last_use *uses[MOST_USES];
} arguments;

static void pass(arguments *self, const void *value, size_t size) {
    if (self->status == CL_SUCCESS) self->status = clSetKernelArg(self->kernel, self->count++, size, value);
}

static void pass_block(arguments *self, clua_block *block) {
    pass(self, &block->memory, sizeof(cl_mem));
    self->uses[self->use_count++] = &block->last_use;
}

/* `carrier` holds the numbers if they do not fit among the arguments. The order is KERNEL_PARAMETERS'. */
static bool enqueue(clua_context *context, const clua_prepared *step, cl_kernel kernel,
                    clua_block *const *blocks, clua_block *carrier, clua_error *error) {
    const clua_parameters *parameters = &step->parameters;
    const clua_skeleton *skeleton = &step->skeleton;
    arguments given;
    given.kernel = kernel, given.count = 0, given.status = CL_SUCCESS, given.use_count = 0;
    if (carrier)
        pass_block(&given, carrier);
    else
        pass(&given, parameters->numbers, parameters->numbers_size);
    if (parameters->faults) {
        clua_block *record = clua_fault_arm(context, error);
        if (!record) return false;
        pass_block(&given, record);
    }
    for (int k = 0; k < parameters->buffer_count; k++) pass_block(&given, blocks[parameters->buffers[k]]);
    for (int k = 0; k < skeleton->number_count; k++) pass(&given, &skeleton->numbers[k], sizeof(cl_long));

    clua_launch launch = {.kernel = kernel,
                          .dimensions = 1,
                          .global = {(size_t)skeleton->groups * (size_t)skeleton->group_size},
                          .group = {(size_t)skeleton->group_size},
                          .uses = given.uses,
                          .use_count = given.use_count,
                          .name = step->label,
                          .bytes = step->bytes};
    return clua_status_check(given.status, "clSetKernelArg", error) &&
           clua_queue_launch(context, &launch, error);
}

bool clua_executable_launch(const clua_executable *self, int launch, const clua_trace *trace,
                            clua_block *const *blocks, clua_error *error) {
    const clua_prepared *step = &self->launches[launch];
    const clua_parameters *parameters = &step->parameters;
    clua_context *context = trace->entries[0].node->context;
    cl_kernel kernel = self->kernels[launch]->handle;
    if (step->skeleton.groups > INT32_MAX || parameters->buffer_count + 2 > MOST_USES)
        return clua_fail(error, "the expression is too large for one kernel");
    int extra = parameters->buffer_count ? parameters->buffers[parameters->buffer_count - 1] : CLUA_NONE;
    if (step->clears_extra && !clua_block_clear(blocks[extra], self->buffers[extra].bytes, error))
        return false;
    patch_numbers(parameters, trace);
    if (parameters->by_value) return enqueue(context, step, kernel, blocks, NULL, error);
    clua_block *carrier = clua_block_allocate(context, parameters->numbers_size, error);
    bool ok = carrier && clua_block_write(carrier, 0, parameters->numbers_size, parameters->numbers, error) &&
              enqueue(context, step, kernel, blocks, carrier, error);
    clua_block_release(carrier);
    return ok;
}
