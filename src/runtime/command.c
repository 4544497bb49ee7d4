#include "runtime/command.h"

#include "base/clock.h"
#include "runtime/profile.h"

static bool end_batch(clua_queue *queue, clua_error *error) {
    cl_event previous = queue->checkpoint, next;
    if (!clua_queue_add_marker(queue, &next, error)) return false;
    queue->checkpoint = next;
    uint64_t since = clua_clock();
    cl_int status = previous ? clWaitForEvents(1, &previous) : CL_SUCCESS;
    if (previous) clReleaseEvent(previous);
    clua_throttle_advance(&queue->throttle, since);
    return clua_status_check(status, "clWaitForEvents", error);
}

static bool keep_bounded(clua_queue *queue, uint64_t kind, clua_error *error) {
    if (clua_throttle_is_full(&queue->throttle) && !end_batch(queue, error)) return false;
    clua_throttle_add(&queue->throttle, kind);
    return true;
}

static uint64_t kind_of(const clua_command *command) {
    uint64_t code = command->kernel ? (uintptr_t)command->kernel : (uintptr_t)command->enqueue;
    return clua_throttle_kind(code * UINT32_MAX + command->work, command->bytes);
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
        if (!clua_queue_follow(queue, command->uses[k], error)) return false;

    cl_event event = NULL;
    clua_profile *profile = command->name ? context->settings.profile : NULL;
    uint64_t queued = profile ? clua_clock() : 0;
    if (!enqueue(queue, command, several || profile || command->order.event ? &event : NULL, error))
        return false;
    clua_profile_command timed = {command->name, command->bytes, queued, command->kernel, event, NULL};
    if (profile) clua_profile_add(profile, queue->handle, &timed);
    for (size_t k = 0; k < command->use_count; k++)
        clua_queue_become_last_use(queue, several ? event : NULL, command->uses[k]);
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
        command.work = clua_throttle_kind(command.work, launch->global[k]);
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
    return clua_queue_add_marker(context->queue, &call.marker, &ignored) ? call : none;
}

void clua_queue_end_foreign(clua_context *context, clua_foreign_call call, const char *name, uint64_t bytes) {
    if (!call.marker) return;
    clua_error ignored;
    clua_profile_command command = {name, bytes, call.time, .since = call.marker};
    if (clua_queue_add_marker(context->queue, &command.event, &ignored)) {
        clua_profile_add(context->settings.profile, context->queue->handle, &command);
        clReleaseEvent(command.event);
    }
    clReleaseEvent(call.marker);
}
