#include "runtime/binary.h"

#include "runtime/disk_cache.h"
#include "runtime/process.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Past this the oldest is saved at once. It bounds the wait at exit, which is 0.05 to 0.2 s for each. */
enum { MOST_WAITING = 64 };

typedef struct {
    clua_link link;
    const clua_context *context;
    pthread_t thread;
    clua_digest key;
    cl_program program;
    cl_kernel holder;      /* a program lives as long as any of its kernels */
    char folder[PATH_MAX]; /* absolute, since the working folder may change */
} waiting_program;

/* It is held while saving, so a program is always either in the list or on the disk. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clua_link waiting;
static size_t waiting_count;
static bool abandoned;

/* PoCL packs a binary from files in its own cache. If that was deleted since the build, the binary lacks the
 * program's bitcode, and would abort every process that loads it. */
static bool is_whole(const unsigned char *binary, size_t size) {
    static const char magic[] = "poclbin", bitcode[] = "BC\xC0\xDE";
    if (size < sizeof magic || memcmp(binary, magic, sizeof magic - 1) != 0) return true;
    for (size_t k = 0; k + sizeof bitcode - 1 <= size; k++)
        if (memcmp(binary + k, bitcode, sizeof bitcode - 1) == 0) return true;
    return false;
}

/* A host's context with several devices is not cached: the size query refuses it. */
static void store(const char *folder, const clua_digest *key, cl_program program) {
    size_t size = 0;
    clua_process_set_compiling(true);
    cl_int status = clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    clua_process_set_compiling(false);
    if (status != CL_SUCCESS || size == 0) return;
    unsigned char *binary = calloc(1, size);
    if (binary &&
        clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL) == CL_SUCCESS &&
        is_whole(binary, size))
        clua_disk_cache_store(folder, key, binary, size);
    free(binary);
}

/* A folder that was deleted meanwhile stays deleted. */
static void flush(waiting_program *entry) {
    clua_list_remove(&entry->link);
    waiting_count--;
    if (!abandoned && access(entry->folder, W_OK | X_OK) == 0)
        store(entry->folder, &entry->key, entry->program);
    clReleaseKernel(entry->holder);
    free(entry);
}

static void flush_matching(bool (*matches)(const waiting_program *, const void *), const void *wanted) {
    pthread_mutex_lock(&lock);
    for (clua_link *link = clua_list_first(&waiting), *next; link; link = next) {
        next = clua_list_next(&waiting, link);
        waiting_program *entry = CLUA_MEMBER_OF(link, waiting_program, link);
        if (matches(entry, wanted)) flush(entry);
    }
    pthread_mutex_unlock(&lock);
}

static bool has_key(const waiting_program *entry, const void *key) {
    return memcmp(&entry->key, key, sizeof entry->key) == 0;
}

static bool has_context(const waiting_program *entry, const void *context) {
    return entry->context == context;
}

static bool has_thread(const waiting_program *entry, const void *thread) {
    return pthread_equal(entry->thread, *(const pthread_t *)thread);
}

static void flush_thread(void) {
    pthread_t self = pthread_self();
    flush_matching(has_thread, &self);
}

/* Any one of the program's kernels, or NULL. */
static cl_kernel create_holder(cl_program program) {
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &size) != CL_SUCCESS) return NULL;
    char *names = calloc(1, size + 1);
    cl_kernel kernel = NULL;
    if (names && clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, NULL) == CL_SUCCESS) {
        names[strcspn(names, ";")] = '\0';
        kernel = clCreateKernel(program, names, NULL);
    }
    free(names);
    return kernel;
}

static bool postpone(const clua_context *context, const clua_digest *key, cl_program program) {
    waiting_program *entry = clua_process_at_thread_end(flush_thread) ? malloc(sizeof *entry) : NULL;
    if (!entry) return false;
    *entry = (waiting_program){.context = context, .thread = pthread_self(), .key = *key, .program = program};
    if (!realpath(context->settings.cache_dir, entry->folder) || !(entry->holder = create_holder(program))) {
        free(entry);
        return false;
    }
    pthread_mutex_lock(&lock);
    clua_list_append(&waiting, &entry->link);
    if (++waiting_count > MOST_WAITING)
        flush(CLUA_MEMBER_OF(clua_list_first(&waiting), waiting_program, link));
    pthread_mutex_unlock(&lock);
    return true;
}

void clua_binary_save(const clua_context *context, const clua_digest *key, cl_program program) {
    if (!clua_disk_cache_prepare(context->settings.cache_dir)) return;
    if (!context->device.compiles_for_binary || !postpone(context, key, program))
        store(context->settings.cache_dir, key, program);
}

void clua_binary_flush_key(const clua_context *context, const clua_digest *key) {
    if (context->device.compiles_for_binary && *context->settings.cache_dir) flush_matching(has_key, key);
}

void clua_binary_flush_context(const clua_context *context) {
    if (context->device.compiles_for_binary) flush_matching(has_context, context);
}

void clua_binary_abandon(void) {
    if (clua_process_is_forked()) return;
    pthread_mutex_lock(&lock);
    abandoned = true;
    pthread_mutex_unlock(&lock);
}
