#include "base/library.h"

#include "base/signals.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* A library may start threads as it loads. */
static void *open_with_signals_blocked(const char *file) {
    sigset_t before = clua_signals_block();
    void *handle = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    clua_signals_unblock(&before);
    return handle;
}

static bool load(const clua_library *library, clua_error *error) {
    void *handle = open_with_signals_blocked(library->file), **function = (void **)library->functions;
    bool found = handle != NULL;
    for (const char *name = library->names; found && *name; name += strlen(name) + 1)
        found = (*function++ = dlsym(handle, name)) != NULL;
    return found || clua_fail(error, "this needs the package %s (%s)", library->package, dlerror());
}

bool clua_library_load(clua_library *library, clua_error *error) {
    pthread_mutex_lock(&lock);
    bool is_loaded = library->is_loaded = library->is_loaded || load(library, error);
    pthread_mutex_unlock(&lock);
    return is_loaded;
}
