/* The one way for a generated kernel to reach a queue. */
#include "exec/executable.h"
#include "exec/fault.h"
#include "runtime/task.h"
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

/* A recorded one is followed by its numbers. */
typedef struct {
    clua_context *context;
    clua_executable *executable;
    int step;
    bool is_recorded;
} launch;

/* `carrier` holds the numbers if they do not fit among the arguments. The order is KERNEL_PARAMETERS'. */
static bool enqueue(const launch *self, const void *numbers, clua_block *const *blocks, clua_block *carrier,
                    clua_error *error) {
    const clua_prepared *step = &self->executable->launches[self->step];
    const clua_parameters *parameters = &step->parameters;
    const clua_skeleton *skeleton = &step->skeleton;
    arguments given;
    given.kernel = self->executable->kernels[self->step]->handle;
    given.count = 0, given.status = CL_SUCCESS, given.use_count = 0;
    if (carrier)
        pass_block(&given, carrier);
    else
        pass(&given, numbers, parameters->numbers_size);
    if (parameters->faults) {
        clua_block *record = clua_fault_arm(self->context, error);
        if (!record) return false;
        pass_block(&given, record);
    }
    for (int k = 0; k < parameters->buffer_count; k++) pass_block(&given, blocks[k]);
    for (int k = 0; k < skeleton->number_count; k++) pass(&given, &skeleton->numbers[k], sizeof(cl_long));

    clua_launch command = {.kernel = given.kernel,
                           .dimensions = 1,
                           .global = {(size_t)skeleton->groups * (size_t)skeleton->group_size},
                           .group = {(size_t)skeleton->group_size},
                           .uses = given.uses,
                           .use_count = given.use_count,
                           .name = step->label,
                           .bytes = step->bytes};
    for (int k = 0; k < skeleton->number_count; k++)
        command.work = clua_throttle_kind(command.work, (uint64_t)skeleton->numbers[k]);
    return clua_status_check(given.status, "clSetKernelArg", error) &&
           clua_queue_launch(self->context, &command, error);
}

static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const launch *self = details;
    const clua_parameters *parameters = &self->executable->launches[self->step].parameters;
    const void *numbers = self->is_recorded ? (const void *)(self + 1) : parameters->numbers;
    if (parameters->by_value) return enqueue(self, numbers, blocks, NULL, error);
    clua_block *carrier = clua_block_allocate(self->context, parameters->numbers_size, error);
    bool ok = carrier && clua_block_write(carrier, 0, parameters->numbers_size, numbers, error) &&
              enqueue(self, numbers, blocks, carrier, error);
    clua_block_release(carrier);
    return ok;
}

static void hold(const void *details) {
    ((const launch *)details)->executable->references++;
}

static void drop(const void *details) {
    clua_executable_release(((const launch *)details)->executable);
}

static bool record(launch self, clua_task task, const clua_parameters *parameters, clua_error *error) {
    clua_text details = {0};
    self.is_recorded = true;
    clua_text_append(&details, &self, sizeof self);
    clua_text_append(&details, parameters->numbers, parameters->numbers_size);
    task.details = details.data, task.size = details.length;
    task.is_essential = !memchr(parameters->written, true, (size_t)task.count); /* so it only checks */
    bool ok = clua_text_check(&details, error) && clua_task_perform(self.context, &task, error);
    clua_text_free(&details);
    return ok;
}

bool clua_executable_launch(clua_executable *executable, int step, const clua_trace *trace,
                            clua_block *const *blocks, clua_error *error) {
    const clua_prepared *prepared = &executable->launches[step];
    const clua_parameters *parameters = &prepared->parameters;
    int count = parameters->buffer_count;
    if (prepared->skeleton.groups > INT32_MAX || count + 2 > MOST_USES)
        return clua_fail(error, "the expression is too large for one kernel");
    clua_block *own[MOST_USES];
    for (int k = 0; k < count; k++) own[k] = blocks[parameters->buffers[k]];
    int extra = count ? parameters->buffers[count - 1] : CLUA_NONE;
    if (prepared->clears_extra && !clua_block_clear(blocks[extra], executable->buffers[extra].bytes, error))
        return false;
    patch_numbers(parameters, trace);
    launch self = {trace->entries[0].node->context, executable, step, false};
    clua_task task = {run, &self, sizeof self, own, parameters->written, count, false, hold, drop};
    return self.context->recorder ? record(self, task, parameters, error)
                                  : clua_task_perform(self.context, &task, error);
}
