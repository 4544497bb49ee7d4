#include "graph/op.h"

const clua_op_info clua_ops[CLUA_OPS] = {
#define X(id, name, arity, rule, cost, integer, real, complex) \
    {name, arity, CLUA_RULE_##rule, cost, integer, real, complex},
    CLUA_OP_TABLE(X)
#undef X
};

const char *clua_op_form(clua_op op, clua_dtype dtype) {
    if (clua_dtype_is_integer(dtype)) return clua_ops[op].for_integers;
    return clua_dtypes[dtype].kind == CLUA_KIND_FLOAT ? clua_ops[op].for_floats : clua_ops[op].for_complex;
}
