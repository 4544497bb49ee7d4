/* Array functions that call a snippet. In each, at least one operand is an array. lua/clua/core.lua describes
 * them. */
#ifndef CLUA_EXEC_CALL_H
#define CLUA_EXEC_CALL_H

#include "exec/operand.h"

/* A snippet and what it is called with. */
typedef struct {
    clua_snippet *snippet;
    const clua_operand *operands;
    int count;
} clua_call;

/* These three give pending arrays. The axes are bits, and keep length 1. With CLUA_ITEM the result is the
 * items' bytes. */
bool clua_array_call(const clua_call *call, clua_dtype dtype, clua_array *result, clua_error *error);
bool clua_array_reduce(const clua_call *fold, clua_dtype dtype, unsigned axes, clua_array *result,
                       clua_error *error);
bool clua_array_scan(const clua_call *fold, clua_dtype dtype, int axis, bool exclusive, clua_array *result,
                     clua_error *error);

/* These run at once. */
bool clua_array_run(const clua_call *call, clua_error *error);
bool clua_array_scan_into(const clua_call *fold, const clua_call *sink, clua_error *error);

/* For src/ops/: the fold's items, */
clua_node *clua_call_items(const clua_call *fold, clua_error *error);

/* and a launch that hands them to a skeleton, with whole blocks of its own. It takes their reference. */
bool clua_items_launch(clua_node *items, const clua_skeleton *skeleton, clua_block *const *blocks, int count,
                       clua_error *error);

#endif
