#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void clua_error_set(clua_error *error, bool out_of_memory, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->out_of_memory = out_of_memory;
    error->status = 0;
}

void *clua_allocate(size_t size, clua_error *error) {
    void *memory = calloc(1, size ? size : 1);
    if (!memory) clua_error_set(error, true, "out of host memory: %zu bytes wanted", size);
    return memory;
}
