#include "base/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void clua_error_set(clua_error *error, bool out_of_memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->out_of_memory = out_of_memory;
    error->status = 0;
}

bool clua_fail_system(clua_error *error, const char *what) {
    int code = errno;
    char reason[128];
    if (strerror_r(code, reason, sizeof reason) != 0) snprintf(reason, sizeof reason, "error %d", code);
    clua_error_set(error, code == ENOMEM, "%s: %s", what, reason);
    return false;
}

bool clua_fail_within(clua_error *error, const char *part) {
    clua_error inner = *error;
    if (strlen(inner.message) < sizeof inner.message / 2) /* or a long way there would push out the reason */
        clua_error_set(error, inner.out_of_memory, "'%.200s': %s", part, inner.message);
    return false;
}

void *clua_allocate(size_t size, clua_error *error) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory) clua_error_set(error, true, "out of host memory: %zu bytes wanted", size);
    return memory;
}
