/* The one way to a queue: every command is ordered after the last use of its memory, timed, and counted
 * by the queue's throttle. */
#ifndef CLUA_RUNTIME_COMMAND_H
#define CLUA_RUNTIME_COMMAND_H

#include "runtime/pool.h"

/* Where and when a command runs. {0} means the default queue, at once, with no event. */
typedef struct {
    clua_queue *queue;
    const cl_event *wait_for;
    cl_uint wait_count;
    cl_event *event; /* if not NULL, receives an event for the caller to release */
} clua_order;

typedef struct {
    cl_kernel kernel; /* with its arguments set */
    cl_uint dimensions;
    size_t global[3], offset[3];
    size_t group[3];            /* zeros leave it to the driver */
    clua_last_use *const *uses; /* of every block and image among the arguments */
    size_t use_count;
    clua_order order;
    const char *name; /* for the profile, */
    uint64_t bytes;   /* as is the memory traffic, or 0 if unknown */
    uint64_t work;    /* whatever else its time depends on, through `clua_throttle_kind` */
} clua_launch;

/* Enqueues the kernel after earlier commands on its memory, counts it, and keeps the queue bounded. */
bool clua_queue_launch(clua_context *context, const clua_launch *launch, clua_error *error);

/* Makes one OpenCL call from `details`, and passes the other arguments on to it. */
typedef cl_int clua_enqueue(const void *details, cl_command_queue queue, cl_uint wait_count,
                            const cl_event *wait_for, cl_event *event);

/* Any other command, ordered and bounded in the same way. */
typedef struct {
    const char *call; /* the OpenCL function, for an error */
    clua_enqueue *enqueue;
    const void *details;
    clua_last_use *const *uses;
    size_t use_count;
    clua_order order;
    const char *name; /* for the profile, which leaves out a command with none, */
    uint64_t bytes;   /* as are these two */
    cl_kernel kernel;
    uint64_t work; /* as a launch's */
} clua_command;
bool clua_queue_submit(clua_context *context, const clua_command *command, clua_error *error);

/* A command that does nothing, for the sake of its place and its event. */
bool clua_queue_mark(clua_context *context, clua_order order, clua_error *error);
clua_enqueue clua_enqueue_nothing;

/* Around a library's call on the default queue, so that a profile shows its commands as one. Every beginning
 * needs its end. */
typedef struct {
    cl_event marker;
    uint64_t time;
} clua_foreign_call;
clua_foreign_call clua_queue_begin_foreign(clua_context *context, uint64_t work);
void clua_queue_end_foreign(clua_context *context, clua_foreign_call call, const char *name, uint64_t bytes);

#endif
