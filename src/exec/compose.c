#include "exec/compose.h"

#include "exec/pending.h"
#include "graph/apply.h"
#include "graph/promote.h"

/* An array that stands for a Lua number takes the precision of the others, as that would. Beside integers it
 * stays as it is where the operation would not cut a Lua number to their width either. */
static bool weaken_numbers(const clua_context *context, clua_op op, const clua_operand *operands,
                           clua_term *terms, clua_error *error) {
    clua_rule rule = clua_ops[op].rule;
    clua_promotion promotion = {.prefers_doubles = context->settings.prefers_doubles};
    bool has_others = false;
    for (int k = rule == CLUA_RULE_CHOOSE; k < clua_ops[op].arity; k++) {
        const clua_array *array = operands[k].array;
        if (array && !array->is_number)
            clua_promotion_add(&promotion, array->dtype), has_others = true;
        else
            clua_promotion_add_weak(&promotion,
                                    array ? clua_dtypes[array->dtype].kind : operands[k].value.kind);
    }
    clua_dtype dtype = CLUA_BOOL;
    if (!clua_promotion_result(promotion, &dtype, error)) return false;
    bool keeps_width = clua_dtype_is_integer(dtype) && (rule == CLUA_RULE_FLOAT || rule == CLUA_RULE_COMPARE);
    if (!has_others || keeps_width || rule == CLUA_RULE_LOGIC) return true;
    for (int k = rule == CLUA_RULE_CHOOSE; k < clua_ops[op].arity; k++)
        if (operands[k].array && operands[k].array->is_number &&
            !(terms[k].node = clua_node_cast(terms[k].node, dtype, error)))
            return false;
    return true;
}

bool clua_array_apply(clua_context *context, clua_op op, const clua_operand *operands, clua_array *result,
                      clua_error *error) {
    int arity = clua_ops[op].arity;
    clua_common common = {.context = context};
    clua_term terms[CLUA_MAX_ARITY] = {{0}};
    bool ok = clua_operands_join(operands, arity, &common, error);
    bool has_numbers = false;
    for (int k = 0; k < arity && ok; k++) {
        terms[k].value = operands[k].value;
        has_numbers |= operands[k].array && operands[k].array->is_number;
        if (operands[k].array)
            ok = (terms[k].node = clua_array_node_as(operands[k].array, &common.shape, error));
    }
    if (ok && has_numbers) ok = weaken_numbers(context, op, operands, terms, error);
    clua_node *node = ok ? clua_op_apply(context, op, terms, clua_shape_size(&common.shape), error) : NULL;
    for (int k = 0; k < arity; k++) clua_node_release(terms[k].node);
    return clua_array_from_node(node, &common.shape, common.urgent, result, error);
}

bool clua_array_full(clua_context *context, clua_dtype dtype, const clua_shape *shape, clua_scalar value,
                     clua_array *result, clua_error *error) {
    return clua_scalar_check(value, dtype, error) && clua_shape_check(shape, error) &&
           clua_array_from_node(clua_node_constant(context, value, dtype, clua_shape_size(shape), error),
                                shape, false, result, error);
}

bool clua_array_offsets(clua_context *context, const clua_layout *layout, clua_array *result,
                        clua_error *error) {
    return clua_array_from_node(clua_node_position(context, layout, error), &layout->shape, false, result,
                                error);
}

bool clua_array_window(const clua_array *array, const clua_array *around, clua_window *window,
                       clua_array *result, clua_error *error) {
    if (!clua_shape_check(&window->shape, error)) return false;
    for (int axis = 0; axis < window->shape.ndim; axis++)
        window->lengths[axis] = array->layout.shape.lengths[axis];
    clua_node *source = clua_array_node(array, error);
    clua_node *outside = source && around ? clua_array_node(around, error) : NULL;
    return clua_array_from_node(clua_node_window(source, outside, window, error), &window->shape,
                                array->storage->shared, result, error);
}

bool clua_array_join(const clua_array *const *pieces, int count, const clua_shape *shape, int axis,
                     clua_array *result, clua_error *error) {
    if (clua_shape_size(shape) == 0)
        return clua_array_empty(clua_array_context(pieces[0]), pieces[0]->dtype, shape, result, error);
    clua_seam seam = {1, 1};
    for (int other = 0; other < shape->ndim; other++)
        if (other != axis) *(other < axis ? &seam.outer : &seam.inner) *= shape->lengths[other];
    clua_node *nodes[CLUA_MAX_CALL_OPERANDS];
    int filled = 0;
    bool urgent = false;
    for (int k = 0; k < count && (!filled || nodes[filled - 1]); k++) {
        if (clua_shape_size(&pieces[k]->layout.shape)) nodes[filled++] = clua_array_node(pieces[k], error);
        urgent |= pieces[k]->storage->shared;
    }
    return clua_array_from_node(clua_node_join(nodes, filled, seam, error), shape, urgent, result, error);
}

bool clua_array_gather(const clua_array *array, const clua_array *offsets, clua_array *result,
                       clua_error *error) {
    clua_common common = {0};
    const clua_operand operands[] = {{CLUA_OPERAND_READ, .array = array},
                                     {CLUA_OPERAND_ARRAY, .array = offsets}};
    if (!clua_operands_join(operands, CLUA_COUNT(operands), &common, error)) return false;
    clua_node *source = clua_array_node(array, error);
    return clua_array_from_node(
        clua_node_gather(source, source ? clua_array_node(offsets, error) : NULL, error), &common.shape,
        common.urgent, result, error);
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
