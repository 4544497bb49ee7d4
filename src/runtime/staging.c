#include "runtime/staging.h"

#include "runtime/memory.h"
#include "runtime/process.h"

#include <stdlib.h>

enum { CHUNK = 16 << 20, CHUNKS = 2, LEAST_STAGED = 8 << 20 };

typedef struct {
    cl_command_queue queue;
    cl_mem memory;
    char *mapped;
    cl_event in_flight[CHUNKS];
} staging;

static void release(void *state) {
    staging *self = state;
    for (int k = 0; k < CHUNKS; k++)
        if (self->in_flight[k]) clReleaseEvent(self->in_flight[k]);
    if (self->mapped) clEnqueueUnmapMemObject(self->queue, self->memory, self->mapped, 0, NULL, NULL);
    if (self->mapped) clFinish(self->queue);
    if (self->memory) clReleaseMemObject(self->memory);
    free(self);
}

static staging *create(clua_context *context) {
    clua_error ignored;
    staging *self = clua_process_is_forked() ? NULL : clua_allocate(sizeof *self, &ignored);
    if (!self) return NULL;
    self->queue = clua_queue_handle(context->queue);
    self->memory = clua_memory_create(context, (size_t)CHUNKS * CHUNK, true, &ignored);
    if (self->memory)
        self->mapped = clEnqueueMapBuffer(self->queue, self->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                          (size_t)CHUNKS * CHUNK, 0, NULL, NULL, NULL);
    if (self->mapped) return self;
    release(self);
    return NULL;
}

/* It follows the tuning, as kernels do, so that a CPU can try the way that a GPU takes. */
bool clua_staging_suits(clua_context *context, size_t size) {
    if (size < LEAST_STAGED || clua_context_tuned_for_cpu(context)) return false;
    clua_attachment *slot = &context->attached[CLUA_SLOT_STAGING];
    if (!slot->state) *slot = (clua_attachment){create(context), release};
    return slot->state != NULL;
}

/* The part of a transfer that one chunk carries. */
typedef struct {
    size_t start, size;
    char *chunk;
    cl_event *event;
} piece;

static piece piece_at(const clua_block *block, size_t start, size_t total) {
    staging *self = block->context->attached[CLUA_SLOT_STAGING].state;
    size_t turn = start / CHUNK % CHUNKS;
    return (piece){start, total - start < CHUNK ? total - start : CHUNK, self->mapped + turn * CHUNK,
                   &self->in_flight[turn]};
}

static bool await(piece part, clua_error *error) {
    if (!*part.event) return true;
    if (!clua_process_check(error) ||
        !clua_status_check(clWaitForEvents(1, part.event), "clWaitForEvents", error))
        return false;
    clReleaseEvent(*part.event);
    *part.event = NULL;
    return true;
}

bool clua_staging_send(clua_mover *upload, clua_block *block, size_t offset, size_t size, const void *bytes,
                       clua_order order, clua_error *error) {
    for (size_t start = 0; start < size; start += CHUNK) {
        piece part = piece_at(block, start, size);
        if (!await(part, error)) return false;
        clua_memory_copy(part.chunk, (const char *)bytes + start, part.size);
        order.event = part.event;
        if (!upload(block, offset + start, part.size, part.chunk, order, error) ||
            !clua_queue_flush(block->context->queue, error))
            return false;
    }
    return true;
}

static bool request(clua_mover *download, clua_block *block, size_t offset, piece part, clua_order order,
                    clua_error *error) {
    order.event = part.event;
    return await(part, error) && download(block, offset + part.start, part.size, part.chunk, order, error) &&
           clua_queue_flush(block->context->queue, error);
}

bool clua_staging_fetch(clua_mover *download, clua_block *block, size_t offset, size_t size, void *bytes,
                        clua_order order, clua_error *error) {
    if (!request(download, block, offset, piece_at(block, 0, size), order, error)) return false;
    for (size_t start = 0; start < size; start += CHUNK) {
        size_t next = start + CHUNK;
        if (next < size && !request(download, block, offset, piece_at(block, next, size), order, error))
            return false;
        piece part = piece_at(block, start, size);
        if (!await(part, error)) return false;
        clua_memory_copy((char *)bytes + start, part.chunk, part.size);
    }
    return true;
}
