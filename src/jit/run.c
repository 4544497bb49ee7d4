#include "jit/run.h"

#include "jit/compose.h"
#include "jit/compute.h"
#include "jit/limit.h"
#include "jit/map.h"
#include "jit/reduce.h"
#include "jit/scan.h"

/* Takes the node, and gives it back once its graph is fit to launch. */
static clua_node *make_ready(clua_node *node, clua_error *error) {
    if (node && clua_limit_enforce(node, error) && clua_compute_popular(&node, 1, error)) return node;
    clua_node_release(node);
    return NULL;
}

/* `nodes` has room for the operands after its first `given`, whose references this takes. */
static clua_node *call_node(const clua_call *call, const char *function, clua_dtype dtype,
                            const clua_common *common, clua_node **nodes, int given, clua_error *error) {
    if (clua_operands_read(call->operands, call->count, common, nodes + given, error) &&
        clua_operands_claim(call->operands, call->count, nodes + given, error))
        return make_ready(
            clua_node_call(call->snippet, function, dtype, &common->shape, nodes, given + call->count, error),
            error);
    clua_node_release_all(nodes, given + call->count);
    return NULL;
}

clua_node *clua_call_node(const clua_call *call, const char *function, clua_dtype dtype, clua_error *error) {
    clua_common common = {0};
    clua_node *nodes[CLUA_MAX_ARGUMENTS];
    if (!clua_operands_join(call->operands, call->count, &common, error)) return NULL;
    return call_node(call, function, dtype, &common, nodes, 0, error);
}

bool clua_array_run(const clua_call *call, clua_error *error) {
    clua_node *root = clua_call_node(call, call->snippet->name, CLUA_VOID, error);
    if (!root) return false;
    clua_work work = {.shape = root->layout.shape, .roots = &root, .root_count = 1};
    bool ok = clua_map_launch(root->context, &work, NULL, error);
    clua_node_release(root);
    return ok;
}

static bool reduce_node(const clua_snippet *fold, clua_node *root, clua_dtype dtype, unsigned axes,
                        clua_array *result, clua_error *error) {
    clua_shape shape = root->layout.shape;
    if (axes >> shape.ndim)
        return clua_fail(error, "an axis is out of range for %s", clua_shape_format(&shape).text);
    for (int axis = 0; axis < shape.ndim; axis++)
        if (axes >> axis & 1) shape.lengths[axis] = 1;
    if (dtype == CLUA_ITEM) {
        if (!clua_shape_check(&(clua_shape){2, {clua_shape_size(&shape), (int64_t)fold->item_size}}, error))
            return false;
        shape = (clua_shape){1, {clua_shape_size(&shape) * (int64_t)fold->item_size}};
    }
    clua_array array = {0};
    bool ok =
        clua_array_empty(root->context, dtype == CLUA_ITEM ? CLUA_UINT8 : dtype, &shape, &array, error) &&
        clua_reduce_launch(fold, root, axes, array.storage->block, dtype, error);
    return clua_array_deliver(ok, &array, result);
}

bool clua_array_reduce(const clua_call *fold, clua_dtype dtype, unsigned axes, clua_array *result,
                       clua_error *error) {
    clua_node *root = clua_call_node(fold, "lift", CLUA_ITEM, error);
    clua_array floats = {0};
    bool ok = root != NULL;
    if (ok && dtype == CLUA_FLOAT16)
        ok = reduce_node(fold->snippet, root, CLUA_FLOAT32, axes, &floats, error) &&
             clua_array_cast(&floats, dtype, result, error);
    else if (ok)
        ok = reduce_node(fold->snippet, root, dtype, axes, result, error);
    clua_array_release(&floats);
    clua_node_release(root);
    return ok;
}

static bool scan_node(clua_snippet *fold, clua_node *root, int axis, bool exclusive, const clua_array *result,
                      clua_error *error) {
    const clua_shape *shape = &root->layout.shape;
    if (axis < 0 || axis >= shape->ndim)
        return clua_fail(error, "the axis is out of range for %s", clua_shape_format(shape).text);
    clua_fold_space space = {1, shape->lengths[axis], 1};
    for (int other = 0; other < shape->ndim; other++)
        if (other != axis) *(other < axis ? &space.slabs : &space.columns) *= shape->lengths[other];

    clua_node *item = clua_node_item(root->context, exclusive ? CLUA_NODE_PREVIOUS : CLUA_NODE_ITEM, error);
    clua_node *sink = clua_node_call(fold, "finish", result->dtype, shape, &item, 1, error);
    clua_target target = {result->storage->block, result->dtype, result->layout, true};
    clua_work work = {*shape, &root, 1, fold, sink, &target};
    bool ok = sink && clua_scan_launch(root->context, &work, space, error);
    clua_node_release(sink);
    return ok;
}

bool clua_array_scan(const clua_call *fold, clua_dtype dtype, int axis, bool exclusive, clua_array *result,
                     clua_error *error) {
    clua_node *root = clua_call_node(fold, "lift", CLUA_ITEM, error);
    clua_array array = {0};
    bool ok = root && clua_array_empty(root->context, dtype, &root->layout.shape, &array, error) &&
              scan_node(fold->snippet, root, axis, exclusive, &array, error);
    clua_node_release(root);
    return clua_array_deliver(ok, &array, result);
}

bool clua_array_scan_into(const clua_call *fold, const clua_call *sink, clua_error *error) {
    clua_common common = {0};
    if (!clua_operands_join(fold->operands, fold->count, &common, error) ||
        !clua_operands_join(sink->operands, sink->count, &common, error))
        return false;
    clua_node *nodes[CLUA_MAX_ARGUMENTS];
    clua_node *root = call_node(fold, "lift", CLUA_ITEM, &common, nodes, 0, error);
    if (!root) return false;
    nodes[0] = clua_node_item(common.context, CLUA_NODE_ITEM, error);
    nodes[1] = clua_node_item(common.context, CLUA_NODE_PREVIOUS, error);
    clua_node *effect = call_node(sink, sink->snippet->name, CLUA_VOID, &common, nodes, 2, error);
    clua_work work = {common.shape, &root, 1, fold->snippet, effect, NULL};
    clua_fold_space space = {1, clua_shape_size(&common.shape), 1};
    bool ok = effect && clua_scan_launch(common.context, &work, space, error);
    clua_node_release(effect);
    clua_node_release(root);
    return ok;
}
