/* Which dtype mixed operands take. It depends on their dtypes, never on their values. */
#ifndef CLUA_GRAPH_PROMOTE_H
#define CLUA_GRAPH_PROMOTE_H

#include "graph/dtype.h"

/* What has been seen so far. It starts with only `prefers_doubles` set, and is then bool. */
typedef struct {
    clua_dtype dtype;     /* of the arrays */
    clua_kind weak;       /* of the Lua numbers, which take the arrays' precision */
    bool mixes_signs;     /* uint64 has met a signed dtype, and no integer dtype holds both */
    bool prefers_doubles; /* where no array has a precision for the Lua numbers to take */
} clua_promotion;

void clua_promotion_add(clua_promotion *promotion, clua_dtype dtype);
void clua_promotion_add_weak(clua_promotion *promotion, clua_kind kind);

bool clua_promotion_result(clua_promotion promotion, clua_dtype *dtype, clua_error *error);

#endif
