/* Launching the kernels of kernels/algorithms/, whose steps lua/clua/ puts together. */
#ifndef CLUA_OPS_ALGORITHM_H
#define CLUA_OPS_ALGORITHM_H

#include "graph/array.h"
#include "graph/scalar.h"

enum { CLUA_MAX_ALGORITHM_ARGUMENTS = 32, CLUA_MAX_ALGORITHM_STRUCTS = 512 /* bytes, in all */ };

typedef struct {
    const clua_array *array; /* NULL for a number or a struct */
    bool is_written;
    bool is_view; /* it arrives as its whole memory and a `long` offset, not as a pointer to contiguous
                     elements */
    clua_scalar value;
    clua_dtype dtype;
    const char *bytes; /* of a struct */
    size_t size;
} clua_algorithm_argument;

typedef struct {
    const char *files, *holes, *name; /* as `clua_kernel_fetch` takes them */
    size_t groups[3], group[3];
    clua_algorithm_argument arguments[CLUA_MAX_ALGORITHM_ARGUMENTS];
    int count;
} clua_algorithm_launch;

/* The arrays are in that context. One that is written, and is not a view, starts its memory. */
bool clua_algorithm_perform(clua_context *context, const clua_algorithm_launch *launch, clua_error *error);

#endif
