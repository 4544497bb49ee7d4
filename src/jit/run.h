/* Array functions that run at once: snippets called for their effect, reductions and scans. In each, at least
 * one operand is an array. lua/clua/core.lua describes them. */
#ifndef CLUA_JIT_RUN_H
#define CLUA_JIT_RUN_H

#include "jit/operand.h"

/* A snippet and what it is called with. */
typedef struct {
    clua_snippet *snippet;
    const clua_operand *operands;
    int count;
} clua_call;

bool clua_array_run(const clua_call *call, clua_error *error);

/* The axes are bits, and keep length 1. With CLUA_ITEM the result is the items' bytes. */
bool clua_array_reduce(const clua_call *fold, clua_dtype dtype, unsigned axes, clua_array *result,
                       clua_error *error);

bool clua_array_scan(const clua_call *fold, clua_dtype dtype, int axis, bool exclusive, clua_array *result,
                     clua_error *error);

bool clua_array_scan_into(const clua_call *fold, const clua_call *sink, clua_error *error);

/* For a launcher of another kind: the call of `function` on the operands, ready for a kernel. */
clua_node *clua_call_node(const clua_call *call, const char *function, clua_dtype dtype, clua_error *error);

#endif
