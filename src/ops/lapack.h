/* LAPACK's factorisations of stacks of matrices, which the host computes in the default queue's order. */
#ifndef CLUA_OPS_LAPACK_H
#define CLUA_OPS_LAPACK_H

#include "graph/array.h"
#include "ops/lapack/routines.h"

/* Each operand has an entry for each matrix along its first axis, and none is empty. The inputs come first,
 * as lapack/routines.c lists them, then the outputs, which are new arrays. The last is an int32 `info`: 0,
 * LAPACK's positive code, or -1 for a matrix that was skipped because it is not finite. */
typedef struct {
    const char *routine;
    clua_lapack_options options;
    const clua_array *operands[CLUA_MAX_LAPACK_OPERANDS];
    int count;
} clua_lapack_call;

bool clua_lapack_perform(const clua_lapack_call *call, clua_error *error);

#endif
