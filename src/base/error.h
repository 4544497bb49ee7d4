/* How the core fails: a call returns false (or NULL) and fills in an error. */
#ifndef CLUA_BASE_ERROR_H
#define CLUA_BASE_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#define CLUA_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define CLUA_COUNT(items) (sizeof(items) / sizeof(items)[0])

typedef struct {
    bool out_of_memory; /* nothing visible has happened: free something and repeat the call */
    bool retried;       /* the caller's own note that it has done so */
    int status;         /* OpenCL's code, if a call to it failed; else 0 */
    char message[2048]; /* gives the values; the binding adds the function's name */
} clua_error;

void clua_error_set(clua_error *error, bool out_of_memory, const char *format, ...) CLUA_PRINTF(3);

/* Both are false, as in `return clua_fail(error, "axis %d is out of range", axis);`. */
#define clua_fail(error, ...) (clua_error_set(error, false, __VA_ARGS__), false)
#define clua_fail_memory(error, ...) (clua_error_set(error, true, __VA_ARGS__), false)

/* Fails, with the name of the part that the error is about in front of it. */
bool clua_fail_within(clua_error *error, const char *part);

/* Fails with "what: " and the system's account of `errno`. */
bool clua_fail_system(clua_error *error, const char *what);

/* Zeroed host memory for the caller to `free`, or NULL with the error set. */
void *clua_allocate(size_t size, clua_error *error);

#endif
