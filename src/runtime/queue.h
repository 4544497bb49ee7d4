/* In-order command queues, and the order between them. */
#ifndef CLUA_RUNTIME_QUEUE_H
#define CLUA_RUNTIME_QUEUE_H

#include "runtime/context.h"
#include "runtime/process.h"
#include "runtime/throttle.h"

struct clua_queue {
    clua_context *context;
    clua_queue *next;
    cl_command_queue handle;
    bool closed;
    clua_throttle throttle;
    cl_event checkpoint; /* ends the batch before the open one */
    clua_watch watch;
};

/* Where the latest command on a piece of device memory went, so that a command on another queue can follow
 * it. Starts as {0}. */
typedef struct {
    clua_queue *queue;
    cl_event event; /* retained; NULL if that command made none */
} clua_last_use;

/* The caller releases the event, which ends with all that the queue has been given. */
bool clua_queue_add_marker(clua_queue *queue, cl_event *event, clua_error *error);

/* Makes the queue wait for a last use on another one. */
bool clua_queue_follow(clua_queue *queue, clua_last_use *use, clua_error *error);

/* `event` is that of the queue's latest command, or NULL. */
void clua_queue_become_last_use(clua_queue *queue, cl_event event, clua_last_use *use);

/* Both, for commands that a library enqueues itself. */
bool clua_queue_claim(clua_queue *queue, clua_last_use *use, clua_error *error);

cl_command_queue clua_queue_handle(const clua_queue *queue);

/* Hands what is enqueued to the device. */
bool clua_queue_flush(clua_queue *queue, clua_error *error);

bool clua_queue_finish(clua_queue *queue, clua_error *error);
bool clua_queue_finish_all(clua_context *context, clua_error *error);

/* Queues belong to their context, and the first one opened is its default. `adopted` is a host's own queue,
 * or NULL. Closing does not wait: the queue works on, and the next opening hands it out again. */
clua_queue *clua_queue_open(clua_context *context, cl_command_queue adopted, clua_error *error);
void clua_queue_close(clua_queue *queue);
void clua_queue_destroy_all(clua_context *context);

/* Leaves {0}. */
void clua_last_use_clear(clua_last_use *use);

#endif
