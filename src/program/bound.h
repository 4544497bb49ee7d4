/* A user's kernel with its arguments, as a task. */
#ifndef CLUA_PROGRAM_BOUND_H
#define CLUA_PROGRAM_BOUND_H

#include "ops/pixels.h"
#include "program/program.h"
#include "runtime/command.h"

typedef struct {
    clua_context *context;
    clua_order order;
    clua_text details;
    clua_block *blocks[CLUA_MAX_PARAMETERS];
    bool written[CLUA_MAX_PARAMETERS];
    int block_count;
} clua_bound_kernel;

/* Takes the sizes and the order from `launch`. The arguments follow in turn. */
void clua_bound_begin(clua_bound_kernel *self, const clua_kernel *kernel, const clua_launch *launch);

/* A window of no size is the whole block. */
void clua_bound_add_block(clua_bound_kernel *self, clua_block *block, cl_buffer_region window, bool written);

/* An image, or else what clSetKernelArg takes. */
void clua_bound_add_value(clua_bound_kernel *self, clua_pixels *image, const void *bytes, size_t size);

bool clua_bound_perform(const clua_bound_kernel *self, clua_error *error);
void clua_bound_free(clua_bound_kernel *self);

#endif
