#include "display/gl_buffer.h"

#include "display/gl.h"
#include "exec/write.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

#include <CL/cl_gl.h>

/* clang-format off */
#define GL_FUNCTIONS(X)                                                                                  \
    X(glFinish) X(glIsBuffer) X(glGetIntegerv) X(glBindBuffer) X(glGetBufferParameteri64v)               \
    X(glMapBuffer) X(glUnmapBuffer)
/* clang-format on */
CLUA_GL_LIBRARY(GL_FUNCTIONS);

/* Only a device with cl_khr_gl_sharing accepts this property. */
static bool ask_if_shares(const clua_context *context, bool *shares, clua_error *error) {
    cl_context_properties list[64] = {0};
    cl_int status = clGetContextInfo(context->handle, CL_CONTEXT_PROPERTIES, sizeof list, list, NULL);
    for (size_t k = 0; k < CLUA_COUNT(list) && list[k]; k += 2) *shares |= list[k] == CL_GL_CONTEXT_KHR;
    return clua_status_check(status, "clGetContextInfo", error);
}

static bool check_room(size_t size, const clua_array *array, clua_error *error) {
    return clua_array_bytes(array) <= size ||
           clua_fail(error, "shape %s of %s takes %zu bytes, and the GL buffer has %zu",
                     clua_shape_format(&array->layout.shape).text, clua_dtypes[array->dtype].name,
                     clua_array_bytes(array), size);
}

/* What to do with the buffer while it is bound. */
typedef bool bound_work(const clua_array *array, clua_error *error);

/* The host may have resized or deleted the buffer since the last call. Its own binding is put back. */
static bool with_bound(const clua_gl_buffer *self, bound_work *work, clua_error *error) {
    if (!gl.glIsBuffer(self->name))
        return clua_fail(error, "%u is not a buffer of the current GL context", self->name);
    GLint outer = 0;
    GLint64 size = 0;
    gl.glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &outer);
    gl.glBindBuffer(GL_ARRAY_BUFFER, self->name);
    gl.glGetBufferParameteri64v(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
    bool ok = check_room((size_t)size, &self->array, error) &&
              (!work || clua_array_bytes(&self->array) == 0 || work(&self->array, error));
    gl.glBindBuffer(GL_ARRAY_BUFFER, (GLuint)outer);
    return ok;
}

static bool copy(const clua_array *array, GLenum access, clua_error *error) {
    void *mapped = gl.glMapBuffer(GL_ARRAY_BUFFER, access);
    if (!mapped) return clua_fail(error, "the GL buffer cannot be mapped");
    clua_block *block = array->storage->block;
    bool ok = access == GL_READ_ONLY ? clua_block_write(block, 0, clua_array_bytes(array), mapped, error)
                                     : clua_block_read(block, 0, clua_array_bytes(array), mapped, error);
    gl.glUnmapBuffer(GL_ARRAY_BUFFER);
    return ok;
}

static bool copy_from_gl(const clua_array *array, clua_error *error) {
    return copy(array, GL_READ_ONLY, error);
}

static bool copy_to_gl(const clua_array *array, clua_error *error) {
    return copy(array, GL_WRITE_ONLY, error);
}

static bool share(clua_gl_buffer *self, clua_error *error) {
    clua_context *context = clua_array_context(&self->array);
    cl_int status;
    cl_mem memory = clCreateFromGLBuffer(context->handle, CL_MEM_READ_WRITE, self->name, &status);
    if (!clua_status_check(status, "clCreateFromGLBuffer", error)) return false;
    self->other = clua_block_adopt(context, memory, error);
    clReleaseMemObject(memory);
    return self->other && check_room(self->other->size, &self->array, error);
}

bool clua_gl_buffer_open(clua_gl_buffer *self, clua_context *context, unsigned name, clua_dtype dtype,
                         const clua_shape *shape, clua_error *error) {
    bool shares = false;
    self->name = name;
    bool ok = clua_library_load(&gl_library, error) &&
              clua_array_empty(context, dtype, shape, &self->array, error) &&
              clua_block_check_real(self->array.storage->block, error) &&
              ask_if_shares(context, &shares, error) &&
              (shares ? share(self, error) : with_bound(self, NULL, error));
    if (ok)
        self->array.storage->fixed = self->array.storage->shared = true;
    else
        clua_gl_buffer_free(self);
    return ok;
}

static void exchange_blocks(clua_gl_buffer *self) {
    clua_block *leaving = clua_block_retain(self->array.storage->block);
    clua_storage_fill(self->array.storage, self->other);
    self->other = leaving;
}

/* Without cl_khr_gl_event, OpenCL demands that each side has finished before the other begins. */
static bool acquire_shared(clua_gl_buffer *self, clua_error *error) {
    clua_queue *queue = clua_array_context(&self->array)->queue;
    gl.glFinish();
    if (!clua_queue_claim(queue, &self->other->last_use, error)) return false;
    cl_int status =
        clEnqueueAcquireGLObjects(clua_queue_handle(queue), 1, &self->other->memory, 0, NULL, NULL);
    if (!clua_status_check(status, "clEnqueueAcquireGLObjects", error)) return false;
    exchange_blocks(self);
    return true;
}

/* Once the release is enqueued the buffer is GL's, even if the wait fails. */
static bool release_shared(clua_gl_buffer *self, clua_error *error) {
    clua_queue *queue = clua_array_context(&self->array)->queue;
    clua_block *block = self->array.storage->block;
    if (!clua_queue_claim(queue, &block->last_use, error)) return false;
    cl_int status = clEnqueueReleaseGLObjects(clua_queue_handle(queue), 1, &block->memory, 0, NULL, NULL);
    if (!clua_status_check(status, "clEnqueueReleaseGLObjects", error)) return false;
    exchange_blocks(self);
    self->is_acquired = false;
    if (clua_queue_finish(queue, error)) return true;
    error->out_of_memory = false; /* the call cannot be repeated */
    return false;
}

bool clua_gl_buffer_acquire(clua_gl_buffer *self, clua_error *error) {
    if (self->is_acquired) return clua_fail(error, "the GL buffer is acquired already");
    self->is_acquired = clua_array_prepare_write(&self->array, error) &&
                        (self->other ? acquire_shared(self, error) : with_bound(self, copy_from_gl, error));
    return self->is_acquired;
}

bool clua_gl_buffer_release(clua_gl_buffer *self, clua_error *error) {
    if (!self->is_acquired) return clua_fail(error, "the GL buffer is not acquired");
    if (!clua_array_prepare_write(&self->array, error)) return false;
    if (self->other) return release_shared(self, error);
    self->is_acquired = !with_bound(self, copy_to_gl, error);
    return !self->is_acquired;
}

void clua_gl_buffer_free(clua_gl_buffer *self) {
    clua_error ignored;
    if (self->other && self->is_acquired) release_shared(self, &ignored);
    clua_block_release(self->other);
    clua_array_release(&self->array);
    *self = (clua_gl_buffer){0};
}
