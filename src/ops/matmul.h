/* Matrix products by CLBlast. */
#ifndef CLUA_OPS_MATMUL_H
#define CLUA_OPS_MATMUL_H

#include "graph/array.h"

/* The products of `a` (count, m, k) and `b` (count, k, n), as (count, m, n). They may be any views but empty
 * ones, of one context and one dtype: float32, float64 or complex. CLBlast counts in 32 bits, so an operand
 * or a result that reaches past element 2^31 of its memory is refused. */
bool clua_matmul(const clua_array *a, const clua_array *b, clua_array *result, clua_error *error);

#endif
