#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER, turn = PTHREAD_MUTEX_INITIALIZER;
static _Thread_local int depth;

void clua_library_enter(void) {
    if (depth++ == 0) pthread_mutex_lock(&turn);
}

void clua_library_leave(void) {
    if (--depth == 0) pthread_mutex_unlock(&turn);
}

/* Threads that the library starts as it loads inherit the mask, and so never take the host's signals. */
static void *open_with_signals_blocked(const char *file) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return handle;
}

static bool load(const clua_library *library, clua_error *error) {
    void *handle = open_with_signals_blocked(library->file), **function = (void **)library->functions;
    bool found = handle != NULL;
    for (const char *name = library->names; found && *name; name += strlen(name) + 1)
        found = (*function++ = dlsym(handle, name)) != NULL;
    /* The handler that is registered last runs first, so this one comes before the library's own. */
    if (found) pthread_atfork(clua_library_enter, clua_library_leave, clua_library_leave);
    return found || clua_fail(error, "this needs the package %s (%s)", library->package, dlerror());
}

bool clua_library_load(clua_library *library, clua_error *error) {
    pthread_mutex_lock(&lock);
    bool is_loaded = library->is_loaded = library->is_loaded || load(library, error);
    pthread_mutex_unlock(&lock);
    return is_loaded;
}
