#include "base/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static bool load(const clua_library *library, clua_error *error) {
    void *handle = dlopen(library->file, RTLD_NOW | RTLD_LOCAL), **function = (void **)library->functions;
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
