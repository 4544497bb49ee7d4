#include "exec/call.h"

#include "exec/compute.h"
#include "exec/pending.h"
#include "schedule/plan.h"

/* `nodes` has room for the operands after its first `given`, whose references this takes. */
static clua_node *call_node(const clua_call *call, clua_dtype dtype, const clua_common *common,
                            clua_node **nodes, int given, clua_error *error) {
    if (clua_operands_read(call->operands, call->count, common, nodes + given, error) &&
        clua_operands_claim(call->operands, call->count, nodes + given, error))
        return clua_node_call(call->snippet, dtype, clua_shape_size(&common->shape), nodes,
                              given + call->count, error);
    clua_node_release_all(nodes, given + call->count);
    return NULL;
}

/* Fills in `common`. */
static clua_node *join_and_call(const clua_call *call, clua_dtype dtype, clua_common *common,
                                clua_error *error) {
    clua_node *nodes[CLUA_MAX_ARGUMENTS];
    if (!clua_operands_join(call->operands, call->count, common, error)) return NULL;
    return call_node(call, dtype, common, nodes, 0, error);
}

static bool writes(const clua_call *call) {
    for (int k = 0; k < call->count; k++)
        if (call->operands[k].kind == CLUA_OPERAND_WRITE) return true;
    return false;
}

bool clua_array_call(const clua_call *call, clua_dtype dtype, clua_array *result, clua_error *error) {
    clua_common common = {0};
    if (writes(call)) return clua_fail(error, "a pending call cannot write");
    clua_node *node = join_and_call(call, dtype, &common, error);
    return clua_array_from_node(node, &common.shape, common.urgent, result, error);
}

bool clua_array_reduce(const clua_call *fold, clua_dtype dtype, unsigned axes, clua_array *result,
                       clua_error *error) {
    clua_common common = {0};
    clua_node *items = join_and_call(fold, CLUA_ITEM, &common, error);
    clua_shape shape = common.shape;
    for (int axis = 0; axis < shape.ndim; axis++)
        if (axes >> axis & 1) shape.lengths[axis] = 1;
    clua_node *root = clua_node_reduce(items, dtype, &(clua_folding){common.shape, .axes = axes}, error);
    if (dtype != CLUA_ITEM)
        return clua_array_from_node(root, &shape, common.urgent || writes(fold), result, error);

    shape = (clua_shape){1, {root ? (int64_t)clua_node_bytes(root) : 0}};
    clua_block *block = NULL;
    bool ok = root && clua_compute(&root, 1, &block, error) &&
              clua_array_create(common.context, block, CLUA_UINT8, &shape, result, error);
    clua_block_release(block);
    clua_node_release(root);
    return ok;
}

bool clua_array_scan(const clua_call *fold, clua_dtype dtype, int axis, bool exclusive, clua_array *result,
                     clua_error *error) {
    clua_common common = {0};
    clua_node *items = join_and_call(fold, CLUA_ITEM, &common, error);
    clua_node *root = clua_node_scan(
        items, NULL, dtype, &(clua_folding){common.shape, 1U << axis, .exclusive = exclusive}, error);
    return clua_array_from_node(root, &common.shape, common.urgent, result, error);
}

bool clua_array_run(const clua_call *call, clua_error *error) {
    return clua_compute_effect(join_and_call(call, CLUA_VOID, &(clua_common){0}, error), error);
}

bool clua_array_scan_into(const clua_call *fold, const clua_call *sink, clua_error *error) {
    clua_common common = {0};
    if (!clua_operands_join(fold->operands, fold->count, &common, error) ||
        !clua_operands_join(sink->operands, sink->count, &common, error))
        return false;
    clua_node *nodes[CLUA_MAX_ARGUMENTS];
    clua_node *items = call_node(fold, CLUA_ITEM, &common, nodes, 0, error);
    if (!items) return false;
    nodes[0] = clua_node_item(common.context, CLUA_NODE_ITEM, items->size, error);
    nodes[1] = clua_node_item(common.context, CLUA_NODE_PREVIOUS, items->size, error);
    clua_node *effect = call_node(sink, CLUA_VOID, &common, nodes, 2, error);
    clua_folding line = {{1, {items->size}}, .axes = 1};
    return clua_compute_effect(clua_node_scan(items, effect, CLUA_VOID, &line, error), error);
}

clua_node *clua_call_items(const clua_call *fold, clua_error *error) {
    return join_and_call(fold, CLUA_ITEM, &(clua_common){0}, error);
}

bool clua_items_launch(clua_node *items, const clua_skeleton *skeleton, clua_block *const *blocks, int count,
                       clua_error *error) {
    clua_node *arguments[1 + CLUA_MAX_EXTRAS] = {items};
    for (int k = 0; k < count; k++)
        arguments[k + 1] =
            clua_node_memory(CLUA_NODE_TARGET, blocks[k], CLUA_UINT8, &(clua_layout){0}, error);
    return clua_compute_effect(clua_node_kernel(skeleton, arguments, 1 + count, error), error);
}
