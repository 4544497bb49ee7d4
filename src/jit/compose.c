#include "jit/compose.h"

#include "expr/apply.h"
#include "jit/pending.h"

bool clua_array_apply(clua_context *context, clua_op op, const clua_operand *operands, clua_array *result,
                      clua_error *error) {
    int arity = clua_ops[op].arity;
    clua_common common = {.context = context};
    clua_term terms[CLUA_MAX_ARITY] = {{0}};
    bool ok = clua_operands_join(operands, arity, &common, error);
    for (int k = 0; k < arity && ok; k++) {
        terms[k].value = operands[k].value;
        if (operands[k].array)
            ok = (terms[k].node = clua_operand_node(operands[k].array, &common.shape, error));
    }
    clua_node *node = ok ? clua_op_apply(context, op, terms, &common.shape, error) : NULL;
    for (int k = 0; k < arity; k++) clua_node_release(terms[k].node);
    return clua_array_from_node(node, common.urgent, result, error);
}

/* Even a copy is an operation, because a storage needs a node of its own. */
static bool from_source(clua_node *source, clua_dtype dtype, const clua_shape *shape, bool urgent,
                        clua_array *result, clua_error *error) {
    clua_op op = source && source->dtype == dtype ? CLUA_OP_POSITIVE : CLUA_OP_CAST;
    return clua_array_from_node(clua_node_op(op, dtype, shape, &source, error), urgent, result, error);
}

bool clua_array_cast(const clua_array *array, clua_dtype dtype, clua_array *result, clua_error *error) {
    const clua_shape *shape = &array->layout.shape;
    return from_source(clua_operand_node(array, shape, error), dtype, shape, array->storage->shared, result,
                       error);
}

bool clua_array_full(clua_context *context, clua_dtype dtype, const clua_shape *shape, clua_scalar value,
                     clua_array *result, clua_error *error) {
    return clua_scalar_check(value, dtype, error) &&
           from_source(clua_node_scalar(context, value, dtype, error), dtype, shape, false, result, error);
}

bool clua_array_offsets(clua_context *context, const clua_layout *layout, clua_array *result,
                        clua_error *error) {
    return from_source(clua_node_index(context, layout, error), CLUA_INT64, &layout->shape, false, result,
                       error);
}

bool clua_array_call(clua_snippet *snippet, clua_dtype dtype, const clua_operand *operands, int count,
                     clua_array *result, clua_error *error) {
    clua_common common = {0};
    clua_node *nodes[CLUA_MAX_CALL_OPERANDS];
    for (int k = 0; k < count; k++)
        if (operands[k].kind == CLUA_OPERAND_WRITE) return clua_fail(error, "a pending call cannot write");
    if (!clua_operands_join(operands, count, &common, error)) return false;
    if (!clua_operands_read(operands, count, &common, nodes, error)) {
        clua_node_release_all(nodes, count);
        return false;
    }
    clua_node *node = clua_node_call(snippet, snippet->name, dtype, &common.shape, nodes, count, error);
    return clua_array_from_node(node, common.urgent, result, error);
}

bool clua_array_reshape(const clua_array *array, const clua_shape *shape, clua_array *result,
                        clua_error *error) {
    clua_layout layout = array->layout;
    if (clua_layout_reshape(&layout, shape))
        return clua_array_restride(array, array->dtype, &layout, result, error);
    if (!clua_array_cast(array, array->dtype, result, error)) return false;
    result->layout = clua_layout_row_major(shape);
    return true;
}
