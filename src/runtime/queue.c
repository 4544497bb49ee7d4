#include "runtime/queue.h"

#include "base/clock.h"
#include "runtime/process.h"
#include "runtime/profile.h"

#include <stdlib.h>

struct clua_queue {
    clua_context *context;
    clua_queue *next;
    cl_command_queue handle;
    bool closed;
    clua_lead lead;
    cl_event checkpoint; /* ends the batch before the open one */
    clua_watch watch;
};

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

static bool mark(clua_queue *queue, cl_event *event, clua_error *error) {
    cl_int status = clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, event);
    return clua_status_check(status, "clEnqueueMarkerWithWaitList", error);
}

/* Makes the queue wait for a last use on another one. Without an event of its own, that use is somewhere in
 * all that its queue has been given. */
static bool follow(clua_queue *queue, clua_last_use *use, clua_error *error) {
    if (!use->queue || use->queue == queue) return true;
    if (!use->event && !mark(use->queue, &use->event, error)) return false;
    return clua_queue_flush(use->queue, error) &&
           clua_status_check(clEnqueueBarrierWithWaitList(queue->handle, 1, &use->event, NULL),
                             "clEnqueueBarrierWithWaitList", error);
}

static void become_last_use(clua_queue *queue, cl_event event, clua_last_use *use) {
    clua_last_use_clear(use);
    use->queue = queue;
    if (event && clRetainEvent(event) == CL_SUCCESS) use->event = event;
}

bool clua_queue_claim(clua_queue *queue, clua_last_use *use, clua_error *error) {
    if (!clua_process_check(error) || !follow(queue, use, error)) return false;
    become_last_use(queue, NULL, use);
    return true;
}

static bool end_batch(clua_queue *queue, clua_error *error) {
    cl_event previous = queue->checkpoint, next;
    if (!mark(queue, &next, error)) return false;
    queue->checkpoint = next;
    uint64_t since = clua_clock();
    cl_int status = previous ? clWaitForEvents(1, &previous) : CL_SUCCESS;
    if (previous) clReleaseEvent(previous);
    clua_lead_advance(&queue->lead, since);
    return clua_status_check(status, "clWaitForEvents", error);
}

static bool keep_bounded(clua_queue *queue, uint64_t kind, clua_error *error) {
    if (clua_lead_is_full(&queue->lead) && !end_batch(queue, error)) return false;
    clua_lead_add(&queue->lead, kind);
    return true;
}

static uint64_t kind_of(const clua_command *command) {
    uint64_t code = command->kernel ? (uintptr_t)command->kernel : (uintptr_t)command->enqueue;
    return clua_lead_kind(code * UINT32_MAX + command->work, command->bytes);
}

/* Drivers find a buffer's memory only when a command first uses it, and the pool may be holding what they
 * need. */
static bool enqueue(clua_queue *queue, const clua_command *command, cl_event *event, clua_error *error) {
    const clua_order *order = &command->order;
    const cl_event *wait_for = order->wait_count ? order->wait_for : NULL;
    cl_int status = command->enqueue(command->details, queue->handle, order->wait_count, wait_for, event);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE && queue->context->stats.pooled_bytes > 0) {
        clua_pool_trim(queue->context);
        status = command->enqueue(command->details, queue->handle, order->wait_count, wait_for, event);
    }
    return clua_status_check(status, command->call, error);
}

/* Whatever can fail comes before the command, so that a failed call can be repeated. With several queues,
 * each command leaves an event for the others to follow, and is flushed, as OpenCL demands of such events. */
bool clua_queue_submit(clua_context *context, const clua_command *command, clua_error *error) {
    clua_queue *queue = command->order.queue ? command->order.queue : context->queue;
    if (!clua_process_check(error) || !keep_bounded(queue, kind_of(command), error)) return false;
    bool several = context->queue->next != NULL;
    for (size_t k = 0; several && k < command->use_count; k++)
        if (!follow(queue, command->uses[k], error)) return false;

    cl_event event = NULL;
    clua_profile *profile = command->name ? context->settings.profile : NULL;
    uint64_t queued = profile ? clua_clock() : 0;
    if (!enqueue(queue, command, several || profile || command->order.event ? &event : NULL, error))
        return false;
    clua_profile_command timed = {command->name, command->bytes, queued, command->kernel, event, NULL};
    if (profile) clua_profile_add(profile, queue->handle, &timed);
    for (size_t k = 0; k < command->use_count; k++)
        become_last_use(queue, several ? event : NULL, command->uses[k]);
    if (several) clFlush(queue->handle);
    if (command->order.event)
        *command->order.event = event;
    else if (event)
        clReleaseEvent(event);
    return true;
}

cl_int clua_enqueue_nothing(const void *details, cl_command_queue queue, cl_uint wait_count,
                            const cl_event *wait_for, cl_event *event) {
    (void)details;
    return clEnqueueMarkerWithWaitList(queue, wait_count, wait_for, event);
}

bool clua_queue_mark(clua_context *context, clua_order order, clua_error *error) {
    clua_command command = {"clEnqueueMarkerWithWaitList", clua_enqueue_nothing, .order = order};
    return !order.event || clua_queue_submit(context, &command, error);
}

/* OpenCL 1.2 refuses a range of no work-items, which is only a place in the queue. */
static cl_int enqueue_kernel(const void *details, cl_command_queue queue, cl_uint wait_count,
                             const cl_event *wait_for, cl_event *event) {
    const clua_launch *launch = details;
    for (cl_uint k = 0; k < launch->dimensions; k++)
        if (launch->global[k] == 0) return clEnqueueMarkerWithWaitList(queue, wait_count, wait_for, event);
    bool shifted = launch->offset[0] || launch->offset[1] || launch->offset[2];
    return clEnqueueNDRangeKernel(queue, launch->kernel, launch->dimensions, shifted ? launch->offset : NULL,
                                  launch->global, launch->group[0] ? launch->group : NULL, wait_count,
                                  wait_for, event);
}

bool clua_queue_launch(clua_context *context, const clua_launch *launch, clua_error *error) {
    clua_command command = {.call = "clEnqueueNDRangeKernel",
                            .enqueue = enqueue_kernel,
                            .details = launch,
                            .uses = launch->uses,
                            .use_count = launch->use_count,
                            .order = launch->order,
                            .name = launch->name ? launch->name : "kernel",
                            .bytes = launch->bytes,
                            .kernel = launch->kernel,
                            .work = launch->work};
    for (cl_uint k = 0; k < launch->dimensions; k++)
        command.work = clua_lead_kind(command.work, launch->global[k]);
    if (!clua_queue_submit(context, &command, error)) return false;
    context->stats.launches++;
    return true;
}

/* The library's commands count towards the queue's bound. The next command reports a failure. */
clua_foreign_call clua_queue_begin_foreign(clua_context *context, uint64_t work) {
    clua_error ignored;
    clua_foreign_call none = {0};
    if (clua_process_is_forked() || !keep_bounded(context->queue, work, &ignored) ||
        !context->settings.profile)
        return none;
    clua_foreign_call call = {.time = clua_clock()};
    return mark(context->queue, &call.marker, &ignored) ? call : none;
}

void clua_queue_end_foreign(clua_context *context, clua_foreign_call call, const char *name, uint64_t bytes) {
    if (!call.marker) return;
    clua_error ignored;
    clua_profile_command command = {name, bytes, call.time, .since = call.marker};
    if (mark(context->queue, &command.event, &ignored)) {
        clua_profile_add(context->settings.profile, context->queue->handle, &command);
        clReleaseEvent(command.event);
    }
    clReleaseEvent(call.marker);
}
