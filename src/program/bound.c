#include "program/bound.h"

#include "runtime/task.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The details are this, then each argument, followed by its bytes if it has any. */
typedef struct {
    const clua_kernel *kernel;
    clua_launch launch;
} heading;

typedef struct {
    enum { BLOCK, IMAGE, BYTES, NO_BYTES } kind;
    cl_buffer_region window;
    clua_pixels *image;
    size_t size;
} argument;

static size_t room_for(const argument *self) {
    return self->kind == BYTES ? (self->size + sizeof(size_t) - 1) / sizeof(size_t) * sizeof(size_t) : 0;
}

void clua_bound_begin(clua_bound_kernel *self, const clua_kernel *kernel, const clua_launch *launch) {
    self->context = kernel->program->context, self->order = launch->order;
    self->details = (clua_text){0}, self->block_count = 0;
    heading head = {kernel, *launch};
    if (self->context->recorder) head.launch.order = (clua_order){0};
    clua_text_append(&self->details, &head, sizeof head);
}

void clua_bound_add_block(clua_bound_kernel *self, clua_block *block, cl_buffer_region window, bool written) {
    self->written[self->block_count] = written;
    self->blocks[self->block_count++] = block;
    clua_text_append(&self->details, &(argument){BLOCK, .window = window}, sizeof(argument));
}

void clua_bound_add_value(clua_bound_kernel *self, clua_pixels *image, const void *bytes, size_t size) {
    argument added = {image ? IMAGE : bytes ? BYTES : NO_BYTES, .image = image, .size = size};
    clua_text_append(&self->details, &added, sizeof added);
    if (added.kind != BYTES) return;
    clua_text_append(&self->details, bytes, size);
    clua_text_extend(&self->details, room_for(&added) - size);
}

void clua_bound_free(clua_bound_kernel *self) {
    clua_text_free(&self->details);
}

/* Running */

typedef struct {
    const clua_kernel *kernel;
    clua_block *const *blocks; /* from the next */
    clua_last_use *uses[CLUA_MAX_PARAMETERS];
    struct {
        const clua_block *block;
        cl_buffer_region region;
        cl_mem memory;
    } windows[CLUA_MAX_PARAMETERS];
    size_t use_count, window_count;
} setting;

/* A view that is passed twice has one window, since OpenCL leaves overlapping ones undefined. */
static const cl_mem *open_window(setting *self, const clua_block *block, cl_buffer_region region,
                                 clua_error *error) {
    for (size_t k = 0; k < self->window_count; k++)
        if (self->windows[k].block == block && self->windows[k].region.origin == region.origin &&
            self->windows[k].region.size == region.size)
            return &self->windows[k].memory;
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateSubBuffer(block->memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    if (!clua_status_check(status, "clCreateSubBuffer", error)) return NULL;
    self->windows[self->window_count].block = block;
    self->windows[self->window_count].region = region;
    self->windows[self->window_count].memory = memory;
    return &self->windows[self->window_count++].memory;
}

static bool set_argument(setting *self, size_t k, const argument *given, clua_error *error) {
    const void *bytes = given->kind == BYTES ? given + 1 : NULL;
    size_t size = given->kind == BLOCK || given->kind == IMAGE ? sizeof(cl_mem) : given->size;
    if (given->kind == BLOCK) {
        clua_block *block = *self->blocks++;
        self->uses[self->use_count++] = &block->last_use;
        bytes = (const void *)(given->window.size ? open_window(self, block, given->window, error)
                                                  : &block->memory);
        if (!bytes) return false;
    } else if (given->kind == IMAGE) {
        if (!given->image->image.memory) return clua_fail(error, "an image that was recorded has been freed");
        self->uses[self->use_count++] = &given->image->image.last_use;
        bytes = (const void *)&given->image->image.memory;
    }
    cl_int status = clSetKernelArg(self->kernel->handle, (cl_uint)k, size, bytes);
    if (status == CL_SUCCESS) return true;
    char call[CLUA_MAX_NAME + 64];
    snprintf(call, sizeof call, "clSetKernelArg for parameter '%s'",
             self->kernel->signature->parameters[k].name);
    return clua_status_check(status, call, error);
}

/* A number among the arguments may well count the turns of a loop. */
static uint64_t with_work_of(uint64_t work, const argument *given, const clua_ctype *type) {
    union {
        uint64_t integer;
        float single;
        double real;
    } number = {0};
    if (given->kind != BYTES || given->size > sizeof number) return work;
    memcpy(&number, given + 1, given->size);
    if (type->dtype != CLUA_FLOAT32 && type->dtype != CLUA_FLOAT64)
        return clua_throttle_kind(work, number.integer);
    double magnitude = fabs(type->dtype == CLUA_FLOAT32 ? number.single : number.real);
    return clua_throttle_kind(work, (uint64_t)fmin(magnitude, 0x1p62));
}

static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const heading *head = details;
    const clua_kernel *kernel = head->kernel;
    if (!kernel->handle) return clua_fail(error, "a kernel that was recorded has been freed");
    setting self;
    self.kernel = kernel, self.blocks = blocks, self.use_count = self.window_count = 0;
    const argument *given = (const argument *)(head + 1);
    clua_launch launch = head->launch;
    bool ok = true;
    for (size_t k = 0; k < kernel->signature->count && ok; k++) {
        ok = set_argument(&self, k, given, error);
        launch.work = with_work_of(launch.work, given, &kernel->signature->parameters[k].type);
        given = (const argument *)(const void *)((const char *)(given + 1) + room_for(given));
    }
    launch.kernel = kernel->handle, launch.name = kernel->signature->name;
    launch.uses = self.uses, launch.use_count = self.use_count;
    ok = ok && clua_queue_launch(kernel->program->context, &launch, error);
    for (size_t k = 0; k < self.window_count; k++) clReleaseMemObject(self.windows[k].memory);
    return ok;
}

bool clua_bound_perform(const clua_bound_kernel *self, clua_error *error) {
    clua_task task = {run,           self->details.data, self->details.length, self->blocks,
                      self->written, self->block_count,  .is_essential = true};
    return clua_text_check(&self->details, error) &&
           (!self->context->recorder || clua_queue_mark(self->context, self->order, error)) &&
           clua_task_perform(self->context, &task, error);
}
