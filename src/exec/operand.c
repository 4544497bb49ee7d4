#include "exec/operand.h"

#include "exec/pending.h"
#include "exec/read.h"
#include "exec/write.h"

bool clua_operands_join(const clua_operand *operands, int count, clua_common *common, clua_error *error) {
    for (int k = 0; k < count; k++) {
        const clua_array *array = operands[k].array;
        if (!array) continue;
        if (common->context && common->context != clua_array_context(array))
            return clua_fail(error, CLUA_DIFFERENT_CONTEXTS);
        common->context = clua_array_context(array);
        common->urgent |= array->storage->shared;
        if (operands[k].kind == CLUA_OPERAND_ARRAY &&
            !clua_shape_broadcast(&common->shape, &array->layout.shape, error))
            return false;
    }
    return true;
}

static clua_node *pointer_node(const clua_array *array, clua_error *error) {
    clua_array packed = {0};
    if (!clua_array_contiguous(array, &packed, error)) return NULL;
    clua_node *node =
        clua_node_memory(CLUA_NODE_POINTER, packed.storage->block, packed.dtype, &packed.layout, error);
    clua_array_release(&packed);
    return node;
}

static clua_node *read_node(const clua_operand *operand, const clua_common *common, clua_error *error) {
    if (operand->kind == CLUA_OPERAND_ARRAY) return clua_array_node_as(operand->array, &common->shape, error);
    if (operand->kind == CLUA_OPERAND_READ) return pointer_node(operand->array, error);
    if (!clua_array_check(common->context, operand->dtype, &(clua_shape){0}, error)) return NULL;
    return clua_node_constant(common->context, operand->value, operand->dtype, 1, error);
}

bool clua_operands_read(const clua_operand *operands, int count, const clua_common *common, clua_node **nodes,
                        clua_error *error) {
    for (int k = 0; k < count; k++) nodes[k] = NULL;
    for (int k = 0; k < count; k++)
        if (operands[k].kind != CLUA_OPERAND_WRITE && !(nodes[k] = read_node(&operands[k], common, error)))
            return false;
    return true;
}

bool clua_operands_claim(const clua_operand *operands, int count, clua_node **nodes, clua_error *error) {
    for (int k = 0; k < count; k++) {
        if (operands[k].kind != CLUA_OPERAND_WRITE) continue;
        const clua_array *array = operands[k].array;
        if (!clua_layout_is_contiguous(&array->layout))
            return clua_fail(error, "a written array must be contiguous");
        if (!clua_array_prepare_write(array, error)) return false;
        nodes[k] =
            clua_node_memory(CLUA_NODE_TARGET, array->storage->block, array->dtype, &array->layout, error);
        if (!nodes[k]) return false;
    }
    return true;
}
