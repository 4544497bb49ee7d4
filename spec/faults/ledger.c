/* What clua holds. The tree's own memory comes from inside the C library, so it is not in the ledger. */
#include "shim.h"

#include <pthread.h>
#include <search.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

void *__real_malloc(size_t size);
void __real_free(void *memory);

typedef struct {
    uintptr_t thing;
    size_t references;
    const char *call;
} entry;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *tree;
static size_t complaints;
static const char *last_complaint;

static int compare(const void *left, const void *right) {
    uintptr_t a = ((const entry *)left)->thing, b = ((const entry *)right)->thing;
    return (a > b) - (a < b);
}

static entry *find(const void *thing) {
    entry **found = tfind(&(entry){.thing = (uintptr_t)thing}, &tree, compare);
    return found ? *found : NULL;
}

static entry *add(const void *thing, const char *call) {
    entry *made = __real_malloc(sizeof *made);
    if (!made) abort();
    *made = (entry){(uintptr_t)thing, 0, call};
    if (!tsearch(made, &tree, compare)) abort();
    return made;
}

static void forget(entry *held) {
    tdelete(held, &tree, compare);
    __real_free(held);
}

void ledger_take(const void *thing, const char *call) {
    if (!thing) return;
    pthread_mutex_lock(&lock);
    entry *held = find(thing);
    (held ? held : add(thing, call))->references++;
    pthread_mutex_unlock(&lock);
}

bool ledger_drop(const void *thing) {
    pthread_mutex_lock(&lock);
    entry *held = find(thing);
    bool found = held != NULL;
    if (held && --held->references == 0) forget(held);
    pthread_mutex_unlock(&lock);
    return found;
}

void ledger_complain(const char *call) {
    complaints++;
    last_complaint = call;
}

/* twalk passes nothing of the caller's. */
static const char *counted_prefix;
static size_t counted;

static void count_entry(const void *node, VISIT visit, int depth) {
    (void)depth;
    const entry *held = *(entry *const *)node;
    if (visit == postorder || visit == leaf)
        counted += strncmp(held->call, counted_prefix, strlen(counted_prefix)) == 0;
}

size_t ledger_count(const char *prefix) {
    counted_prefix = prefix;
    counted = 0;
    pthread_mutex_lock(&lock);
    twalk(tree, count_entry);
    pthread_mutex_unlock(&lock);
    return counted;
}

/* A driver's thread may still be about to free the pages of a released buffer. */
static void lock_when_quiet(void) {
    enum { MOST_MILLISECONDS = 500 };
    pthread_mutex_lock(&lock);
    for (int waited = 0; tree && waited < MOST_MILLISECONDS; waited++) {
        pthread_mutex_unlock(&lock);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        pthread_mutex_lock(&lock);
    }
}

size_t ledger_settle(const char **call) {
    size_t wrongs = complaints;
    complaints = 0;
    *call = last_complaint;
    lock_when_quiet();
    for (; tree; wrongs++) {
        entry *held = *(entry **)tree;
        *call = held->call;
        forget(held);
    }
    pthread_mutex_unlock(&lock);
    return wrongs;
}
