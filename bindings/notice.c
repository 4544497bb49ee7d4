/* The driver holds the thread that builds, so another keeps the time. */
#include "notice.h"

#include "base/signals.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_SECONDS = 1 };

/* The word stands after whatever the line holds, such as a bar or a prompt. It does not wrap, and the cursor
 * returns to its start: so it is erased alone, and a compiler's own "1 error generated." covers all of it. */
#define SHOW "\0337\033[?7l compiling...\033[?7h\0338"
#define ERASE "\033[K"

typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool ended;
} timer;

bool clua_is_terminal(int file) {
    const char *kind = getenv("TERM");
    return isatty(file) && !(kind && strcmp(kind, "dumb") == 0);
}

static bool say(const char *text) {
    return write(STDERR_FILENO, text, strlen(text)) > 0;
}

static void *keep_time(void *argument) {
    timer *self = argument;
    struct timespec due;
    clock_gettime(CLOCK_MONOTONIC, &due);
    due.tv_sec += PATIENCE_SECONDS;
    pthread_mutex_lock(&self->lock);
    while (!self->ended && pthread_cond_timedwait(&self->changed, &self->lock, &due) == 0) continue;
    bool shown = !self->ended && say(SHOW);
    while (!self->ended) pthread_cond_wait(&self->changed, &self->lock);
    pthread_mutex_unlock(&self->lock);
    if (shown) say(ERASE);
    return NULL;
}

static bool create_condition(pthread_cond_t *condition) {
    pthread_condattr_t steady;
    if (pthread_condattr_init(&steady) != 0) return false;
    bool made = pthread_condattr_setclock(&steady, CLOCK_MONOTONIC) == 0 &&
                pthread_cond_init(condition, &steady) == 0;
    pthread_condattr_destroy(&steady);
    return made;
}

static bool start(timer *self) {
    *self = (timer){.lock = PTHREAD_MUTEX_INITIALIZER};
    if (!create_condition(&self->changed)) return false;
    sigset_t before = clua_signals_block();
    bool started = pthread_create(&self->thread, NULL, keep_time, self) == 0;
    clua_signals_unblock(&before);
    if (!started) pthread_cond_destroy(&self->changed);
    return started;
}

static void stop(timer *self) {
    pthread_mutex_lock(&self->lock);
    self->ended = true;
    pthread_cond_signal(&self->changed);
    pthread_mutex_unlock(&self->lock);
    pthread_join(self->thread, NULL);
    pthread_cond_destroy(&self->changed);
    pthread_mutex_destroy(&self->lock);
}

void clua_notice_build(bool begins) {
    static _Thread_local timer own;
    static _Thread_local unsigned depth;
    static _Thread_local bool timed;
    if (begins && depth++ == 0) timed = clua_is_terminal(STDERR_FILENO) && start(&own);
    if (!begins && --depth == 0 && timed) stop(&own);
}
