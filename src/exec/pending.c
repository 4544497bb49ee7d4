#include "exec/pending.h"

#include "exec/compute.h"
#include "exec/evaluate.h"
#include "schedule/cut.h"

static clua_node *node_of_view(const clua_array *array, const clua_layout *layout, clua_error *error) {
    clua_storage *storage = array->storage;
    if (!clua_storage_enter(storage, error)) return NULL;
    clua_storage_settle(storage);
    if (storage->pending && storage->pending->dtype == array->dtype)
        return clua_node_view(clua_node_retain(storage->pending), layout, error);
    if (!clua_array_evaluate(array, error)) return NULL;
    return clua_node_memory(CLUA_NODE_LOAD, storage->block, array->dtype, layout, error);
}

clua_node *clua_array_node(const clua_array *array, clua_error *error) {
    return node_of_view(array, &array->layout, error);
}

clua_node *clua_array_node_as(const clua_array *array, const clua_shape *shape, clua_error *error) {
    int64_t size = clua_shape_size(&array->layout.shape);
    if (size == 1 || size == clua_shape_size(shape)) return clua_array_node(array, error);
    clua_layout layout = array->layout;
    clua_layout_broadcast(&layout, shape);
    return node_of_view(array, &layout, error);
}

static bool cut(clua_node *root, clua_error *error) {
    clua_node *frontier[CLUA_LATEST_CUT];
    for (int count; clua_cut_is_due(root) && (count = clua_cut_find(root, frontier));)
        if (!clua_compute(frontier, count, NULL, error)) return false;
    return true;
}

/* A loop's turn cannot be cut. */
static bool check_turn(const clua_node *node, clua_error *error) {
    return node->bulk <= CLUA_LONGEST_TURN ||
           clua_fail(error, "a step of cl.iterate may have at most %d operations", CLUA_LONGEST_TURN);
}

bool clua_array_from_node(clua_node *node, const clua_shape *shape, bool urgent, clua_array *result,
                          clua_error *error) {
    if (!node || !clua_array_create(node->context, NULL, node->dtype, shape, result, error)) {
        clua_node_release(node);
        return false;
    }
    clua_storage_defer(result->storage, node);
    bool ok = node->dependence ? check_turn(node, error) : cut(node, error);
    if (ok && (urgent || node->context->settings.eager) && !node->dependence)
        ok = clua_array_evaluate(result, error);
    if (!ok) clua_array_release(result);
    return ok;
}

bool clua_array_cast(const clua_array *array, clua_dtype dtype, clua_array *result, clua_error *error) {
    return clua_array_from_node(clua_node_cast(clua_array_node(array, error), dtype, error),
                                &array->layout.shape, array->storage->shared, result, error);
}
