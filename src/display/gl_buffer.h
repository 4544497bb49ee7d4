/* An array that takes turns with OpenGL at a buffer. The buffer's GL context must be current, except to free
 * this. */
#ifndef CLUA_DISPLAY_GL_BUFFER_H
#define CLUA_DISPLAY_GL_BUFFER_H

#include "graph/array.h"

/* Starts as {0}. While GL has the buffer the array lies in a block of clua's own, so that no kernel can touch
 * what has not been acquired. */
typedef struct {
    unsigned name;
    clua_array array;
    clua_block *other; /* where OpenCL shares the buffer: whichever of the two blocks the array is not in */
    bool is_acquired;
} clua_gl_buffer;

/* Fills in `self` only on success. */
bool clua_gl_buffer_open(clua_gl_buffer *self, clua_context *context, unsigned name, clua_dtype dtype,
                         const clua_shape *shape, clua_error *error);

bool clua_gl_buffer_acquire(clua_gl_buffer *self, clua_error *error);
bool clua_gl_buffer_release(clua_gl_buffer *self, clua_error *error);

/* Gives a shared buffer back if it is acquired. Leaves {0}, so it can run twice. */
void clua_gl_buffer_free(clua_gl_buffer *self);

#endif
