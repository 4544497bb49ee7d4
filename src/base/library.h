/* Shared libraries that are loaded at first use, so that no host links them and start-up does not pay for
 * them. */
#ifndef CLUA_BASE_LIBRARY_H
#define CLUA_BASE_LIBRARY_H

#include "base/error.h"

typedef struct {
    const char *file, *package; /* its soname, and Debian's package */
    const char *names;          /* of its functions, each ending with a NUL, and then another NUL */
    void *functions;            /* a struct with a pointer for each name, in their order */
    bool is_loaded;
} clua_library;

/* Defines `name`, a struct of the functions that `LIST(X)` names as their header declares them, and
 * `name_library`, which fills it. */
#define CLUA_LIBRARY(name, file, package, LIST)       \
    static struct { LIST(CLUA_LIBRARY_MEMBER) } name; \
    static clua_library name##_library = {file, package, LIST(CLUA_LIBRARY_NAME), &(name), false}

/* The same for several files: a header declares `name` as a pointer to such a struct, and one file defines
 * it. */
#define CLUA_LIBRARY_DECLARE(name, LIST)                                 \
    extern struct clua_##name { LIST(CLUA_LIBRARY_MEMBER) } clua_##name; \
    static const struct clua_##name *const name = &clua_##name
#define CLUA_LIBRARY_DEFINE(name, file, package, LIST) \
    struct clua_##name clua_##name;                    \
    static clua_library name##_library = {file, package, LIST(CLUA_LIBRARY_NAME), &clua_##name, false}

#define CLUA_LIBRARY_MEMBER(function) __typeof__(function) *(function);
#define CLUA_LIBRARY_NAME(function) CLUA_LIBRARY_QUOTE(function) "\0" /* the name may be a macro */
#define CLUA_LIBRARY_QUOTE(function) #function

/* Loads it for good, unless that has been done. Any thread may call this. The error names the package. */
bool clua_library_load(clua_library *library, clua_error *error);

#endif
