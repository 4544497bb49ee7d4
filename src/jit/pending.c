#include "jit/pending.h"

#include "expr/graph.h"
#include "jit/compute.h"
#include "jit/evaluate.h"
#include "jit/limit.h"

/* A storage's node starts as a computed one of its own, so if it is a load, the block is nobody else's. */
void clua_storage_settle(clua_storage *storage) {
    if (!storage->pending || clua_node_is_computed(storage->pending)) return;
    storage->block = clua_block_retain(storage->pending->block);
    clua_node_release(storage->pending);
    storage->pending = NULL;
}

static bool same_but_for_leading_ones(const clua_shape *shorter, const clua_shape *longer) {
    int added = longer->ndim - shorter->ndim;
    for (int axis = 0; axis < longer->ndim && added >= 0; axis++)
        if (longer->lengths[axis] != (axis < added ? 1 : shorter->lengths[axis - added])) return false;
    return added >= 0;
}

/* Whether the view's distinct elements are all those of the pending node, in their order. */
static bool shows_whole(const clua_node *root, clua_dtype dtype, const clua_layout *distinct) {
    return root->dtype == dtype &&
           clua_shape_size(&distinct->shape) == clua_shape_size(&root->layout.shape) &&
           clua_layout_is_contiguous(distinct);
}

clua_node *clua_array_node(const clua_array *array, clua_error *error) {
    clua_storage *storage = array->storage;
    clua_storage_settle(storage);
    clua_node *root = storage->pending;
    if (!root) return clua_node_memory(CLUA_NODE_LOAD, storage->block, array->dtype, &array->layout, error);
    clua_layout distinct = clua_layout_distinct(&array->layout);
    if (shows_whole(root, array->dtype, &distinct)) {
        if (same_but_for_leading_ones(&root->layout.shape, &distinct.shape)) return clua_node_retain(root);
        /* Kernels will ask for the copy and never for this graph, so the copying counts in their place. */
        if (!clua_compute_popular(&root, 1, error)) return NULL;
        if (clua_node_is_computed(root) && clua_graph_can_reshape(root, &distinct.shape))
            return clua_graph_reshape(root, &distinct.shape, error);
    }
    if (!clua_array_evaluate(array, error)) return NULL;
    return clua_node_memory(CLUA_NODE_LOAD, storage->block, array->dtype, &array->layout, error);
}

bool clua_array_from_node(clua_node *node, bool urgent, clua_array *result, clua_error *error) {
    clua_array array = {0};
    if (!node || !clua_array_create(node->context, NULL, node->dtype, &node->layout.shape, &array, error)) {
        clua_node_release(node);
        return false;
    }
    array.storage->pending = node;
    array.storage->release_pending = clua_node_release;
    bool ok = clua_limit_enforce(node, error);
    if (ok && (urgent || node->context->settings.eager)) ok = clua_array_evaluate(&array, error);
    return clua_array_deliver(ok, &array, result);
}
