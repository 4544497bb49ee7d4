#include "runtime/process.h"

#include <stdlib.h>

static pthread_once_t started = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clua_link watches;
static bool forked;

static void note_fork(void) {
    forked = true;
}

static void notice_forks(void) {
    pthread_atfork(NULL, NULL, note_fork);
}

bool clua_process_start(clua_error *error) {
    pthread_once(&started, notice_forks);
    return clua_process_check(error);
}

bool clua_process_is_forked(void) {
    return forked;
}

bool clua_process_check(clua_error *error) {
    return !forked || clua_fail(error, "OpenCL cannot be used in a process that was forked after its first "
                                       "use: fork before it, or start a new program");
}

void clua_process_lock(void) {
    pthread_mutex_lock(&lock);
}

void clua_process_unlock(void) {
    pthread_mutex_unlock(&lock);
}

static void finish_queues(bool of_every_thread) {
    if (forked) return;
    clua_process_lock();
    for (clua_link *link = clua_list_first(&watches); link; link = clua_list_next(&watches, link)) {
        const clua_watch *watch = CLUA_MEMBER_OF(link, clua_watch, link);
        if (of_every_thread || pthread_equal(watch->thread, pthread_self())) clFinish(watch->queue);
    }
    clua_process_unlock();
}

static void finish_all_queues(void) {
    finish_queues(true);
}

static void finish_own_queues(void *unused) {
    (void)unused;
    finish_queues(false);
}

static void watch_process_exit(void) {
    atexit(finish_all_queues);
}

/* PoCL compiles on its own threads, and LLVM registers exit handlers as it goes, which would run before ours.
 * Only the destructors of thread-local objects run earlier still; this is how glibc takes one. */
extern int __cxa_thread_atexit_impl(void (*destroy)(void *), void *object, void *library)
    __attribute__((weak));

static void watch_exit(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool thread_is_watched;
    pthread_once(&once, watch_process_exit);
    if (__cxa_thread_atexit_impl && !thread_is_watched)
        __cxa_thread_atexit_impl(finish_own_queues, NULL, &watches);
    thread_is_watched = true;
}

void clua_process_watch(clua_watch *watch, cl_command_queue queue) {
    watch_exit();
    *watch = (clua_watch){.queue = queue, .thread = pthread_self()};
    clua_process_lock();
    clua_list_append(&watches, &watch->link);
    clua_process_unlock();
}

void clua_process_unwatch(clua_watch *watch) {
    clua_process_lock();
    clua_list_remove(&watch->link);
    clua_process_unlock();
}
