#include "runtime/process.h"

#include <stdlib.h>

static pthread_once_t started = PTHREAD_ONCE_INIT;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clua_link watches;
static bool forked;

static _Thread_local struct {
    bool watched, compiling, ended;
    void (*last_work)(void);
} this_thread;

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

static void end_thread(void *unused) {
    (void)unused;
    this_thread.ended = true;
    finish_queues(false);
    if (this_thread.last_work && !this_thread.compiling && !forked) this_thread.last_work();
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
    pthread_once(&once, watch_process_exit);
    if (__cxa_thread_atexit_impl && !this_thread.watched)
        __cxa_thread_atexit_impl(end_thread, NULL, &watches);
    this_thread.watched = true;
}

bool clua_process_at_thread_end(void (*last_work)(void)) {
    watch_exit();
    this_thread.last_work = last_work;
    return __cxa_thread_atexit_impl && !this_thread.ended;
}

void clua_process_set_compiling(bool compiling) {
    this_thread.compiling = compiling;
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
