/* What belongs to the process as a whole, because the drivers do: their start, fork and exit. Beside the
 * locks around clFFT and CLBlast and the programs that wait to be saved, this is the core's only global
 * state. */
#ifndef CLUA_RUNTIME_PROCESS_H
#define CLUA_RUNTIME_PROCESS_H

#include "base/list.h"
#include "runtime/status.h"

#include <pthread.h>

/* Call it before the first OpenCL call on any path. It fails where `clua_process_check` does. */
bool clua_process_start(clua_error *error);

/* Whether this is a child, forked after the drivers started. Their threads do not exist here and their locks
 * may be held, so no OpenCL function may be called, not even to release something. */
bool clua_process_is_forked(void);

/* Fails in such a child. */
bool clua_process_check(clua_error *error);

/* Around calls that drivers do not make safe between threads, such as the first search for devices. */
void clua_process_lock(void);
void clua_process_unlock(void);

/* A watched queue is finished before `exit` takes the driver apart under its running commands. */
typedef struct {
    clua_link link;
    cl_command_queue queue;
    pthread_t thread;
} clua_watch;

void clua_process_watch(clua_watch *watch, cl_command_queue queue);
void clua_process_unwatch(clua_watch *watch);

/* Has `last_work` called when this thread ends or calls `exit`: after its watched queues are finished, and
 * while the driver's compiler is still whole. A thread has one such function. False if it is too late for
 * that, or if the C library has no way. A forked child never calls it. */
bool clua_process_at_thread_end(void (*last_work)(void));

/* Around a call into the driver's compiler. An `exit` from within, by the compiler or a signal handler,
 * leaves its locks held, so the thread's last work is skipped. */
void clua_process_set_compiling(bool compiling);

#endif
