/* The launcher for selection by a mask: a scan in two passes, with the mask's expression fused into both. */
#ifndef CLUA_OPS_SELECT_H
#define CLUA_OPS_SELECT_H

#include "exec/call.h"

/* `count` calls kernels/lib/pick/count.cl on the mask, and `choice` calls pick/choice.cl on it and on values
 * of `dtype` in the same shape. The result is the chosen values in row-major order. It waits for the count.
 */
bool clua_array_select(const clua_call *count, const clua_call *choice, clua_dtype dtype, clua_array *result,
                       clua_error *error);

#endif
