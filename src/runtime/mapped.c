#include "runtime/mapped.h"

#include "runtime/command.h"
#include "runtime/task.h"

typedef struct {
    clua_block *block;
    cl_map_flags flags;
    void **address;
} mapping;

static cl_int enqueue_map(const void *details, cl_command_queue queue, cl_uint wait_count,
                          const cl_event *wait_for, cl_event *event) {
    const mapping *self = details;
    cl_int status = CL_SUCCESS;
    *self->address = clEnqueueMapBuffer(queue, self->block->memory, CL_FALSE, self->flags, 0,
                                        self->block->size, wait_count, wait_for, event, &status);
    return status;
}

static cl_int enqueue_unmap(const void *details, cl_command_queue queue, cl_uint wait_count,
                            const cl_event *wait_for, cl_event *event) {
    const mapping *self = details;
    return clEnqueueUnmapMemObject(queue, self->block->memory, *self->address, wait_count, wait_for, event);
}

static bool submit(const char *call, clua_enqueue *enqueue, const mapping *self, clua_error *error) {
    clua_last_use *uses[] = {&self->block->last_use};
    clua_command command = {call, enqueue, self, uses, .use_count = 1};
    return clua_queue_submit(self->block->context, &command, error);
}

static int first_place(clua_block *const *blocks, int k) {
    int place = 0;
    while (blocks[place] != blocks[k]) place++;
    return place;
}

/* A block is mapped once, at its first place, for all its uses. */
static cl_map_flags flags_for(const clua_host_work *work, clua_block *const *blocks, int k) {
    bool is_read = false, is_written = false;
    for (int use = k; use < work->count; use++) {
        is_read |= blocks[use] == blocks[k] && work->access[use] != CLUA_MAP_OVERWRITE;
        is_written |= blocks[use] == blocks[k] && work->access[use] != CLUA_MAP_READ;
    }
    return !is_read ? CL_MAP_WRITE_INVALIDATE_REGION : CL_MAP_READ | (is_written ? CL_MAP_WRITE : 0);
}

/* The details are the work, and then its own. */
static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const clua_host_work *work = details;
    clua_context *context = blocks[0]->context;
    void *memory[CLUA_MAX_MAPPED] = {0};
    clua_foreign_call call = clua_queue_begin_foreign(context, 0);
    bool ok = true;
    for (int k = 0; k < work->count && ok; k++) {
        memory[k] = memory[first_place(blocks, k)];
        ok = memory[k] || submit("clEnqueueMapBuffer", enqueue_map,
                                 &(mapping){blocks[k], flags_for(work, blocks, k), &memory[k]}, error);
    }
    bool has_begun = ok && clua_queue_finish(context->queue, error);
    ok = has_begun && work->run(work + 1, memory, error);
    for (int k = 0; k < work->count; k++) {
        if (!memory[k] || first_place(blocks, k) != k) continue;
        ok &= submit("clEnqueueUnmapMemObject", enqueue_unmap, &(mapping){blocks[k], 0, &memory[k]},
                     ok ? error : &(clua_error){0});
    }
    clua_queue_end_foreign(context, call, work->name, 0);
    context->stats.launches += ok;
    if (!ok && has_begun) error->out_of_memory = false; /* what was updated must not be updated again */
    return ok;
}

bool clua_host_perform(const clua_host_work *work, clua_error *error) {
    bool written[CLUA_MAX_MAPPED];
    for (int k = 0; k < work->count; k++) written[k] = work->access[k] != CLUA_MAP_READ;
    clua_text details = {0};
    clua_text_append(&details, work, sizeof *work);
    clua_text_append(&details, work->details, work->size);
    clua_task task = {run, details.data, details.length, work->blocks, written, .count = work->count};
    bool ok = clua_text_check(&details, error) && clua_task_perform(work->blocks[0]->context, &task, error);
    clua_text_free(&details);
    return ok;
}
