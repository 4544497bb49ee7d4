#include "runtime/queue.h"

#include <stdlib.h>

static cl_command_queue obtain_handle(const clua_context *context, cl_command_queue adopted,
                                      clua_error *error) {
    if (adopted)
        return clua_status_check(clRetainCommandQueue(adopted), "clRetainCommandQueue", error) ? adopted
                                                                                               : NULL;
    cl_int status;
    cl_command_queue handle =
        clCreateCommandQueue(context->handle, context->device.id, CL_QUEUE_PROFILING_ENABLE, &status);
    return clua_status_check(status, "clCreateCommandQueue", error) ? handle : NULL;
}

static clua_queue *create(clua_context *context, cl_command_queue adopted, clua_error *error) {
    clua_queue *queue = clua_allocate(sizeof *queue, error);
    if (!queue || !(queue->handle = obtain_handle(context, adopted, error))) {
        free(queue);
        return NULL;
    }
    queue->context = context;
    if (!adopted) clua_process_watch(&queue->watch, queue->handle);
    return queue;
}

clua_queue *clua_queue_open(clua_context *context, cl_command_queue adopted, clua_error *error) {
    if (context->queue && !clua_queue_flush(context->queue, error)) return NULL;
    clua_queue **place = &context->queue;
    while (*place && !(*place)->closed) place = &(*place)->next;
    if (!*place) *place = create(context, adopted, error);
    if (*place) (*place)->closed = false;
    return *place;
}

void clua_queue_close(clua_queue *queue) {
    queue->closed = queue != queue->context->queue;
}

void clua_queue_destroy_all(clua_context *context) {
    for (clua_queue *queue; (queue = context->queue); free(queue)) {
        context->queue = queue->next;
        clua_process_unwatch(&queue->watch);
        if (queue->checkpoint) clReleaseEvent(queue->checkpoint);
        clReleaseCommandQueue(queue->handle);
    }
}

cl_command_queue clua_queue_handle(const clua_queue *queue) {
    return queue->handle;
}

bool clua_queue_flush(clua_queue *queue, clua_error *error) {
    return clua_process_check(error) && clua_status_check(clFlush(queue->handle), "clFlush", error);
}

bool clua_queue_finish(clua_queue *queue, clua_error *error) {
    return clua_process_check(error) && clua_status_check(clFinish(queue->handle), "clFinish", error);
}

bool clua_queue_finish_all(clua_context *context, clua_error *error) {
    bool finished = true;
    for (clua_queue *queue = context->queue; queue; queue = queue->next)
        finished &= clua_queue_finish(queue, error);
    return finished;
}

void clua_last_use_clear(clua_last_use *use) {
    if (use->event) clReleaseEvent(use->event);
    *use = (clua_last_use){0};
}

bool clua_queue_add_marker(clua_queue *queue, cl_event *event, clua_error *error) {
    cl_int status = clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, event);
    return clua_status_check(status, "clEnqueueMarkerWithWaitList", error);
}

/* Without an event of its own, the use is somewhere in all that its queue has been given. */
bool clua_queue_follow(clua_queue *queue, clua_last_use *use, clua_error *error) {
    if (!use->queue || use->queue == queue) return true;
    if (!use->event && !clua_queue_add_marker(use->queue, &use->event, error)) return false;
    return clua_queue_flush(use->queue, error) &&
           clua_status_check(clEnqueueBarrierWithWaitList(queue->handle, 1, &use->event, NULL),
                             "clEnqueueBarrierWithWaitList", error);
}

void clua_queue_become_last_use(clua_queue *queue, cl_event event, clua_last_use *use) {
    clua_last_use_clear(use);
    use->queue = queue;
    if (event && clRetainEvent(event) == CL_SUCCESS) use->event = event;
}

bool clua_queue_claim(clua_queue *queue, clua_last_use *use, clua_error *error) {
    if (!clua_process_check(error) || !clua_queue_follow(queue, use, error)) return false;
    clua_queue_become_last_use(queue, NULL, use);
    return true;
}
