#include "exec/loop.h"

#include "exec/compute.h"
#include "exec/pending.h"

bool clua_loop_state(const clua_array *first, int number, clua_array *result, clua_error *error) {
    const clua_shape *shape = &first->layout.shape;
    clua_node *state =
        clua_node_state(clua_array_context(first), first->dtype, clua_shape_size(shape), number, error);
    return clua_array_from_node(state, shape, false, result, error);
}

bool clua_loop_run(const clua_loop *loop, const clua_array *const *results, clua_error *error) {
    const clua_shape *shape = &loop->firsts[0]->layout.shape;
    clua_node *arguments[CLUA_MAX_ARGUMENTS] = {clua_array_node_as(loop->active, shape, error)};
    int arity = 1;
    for (int k = 0; k < loop->count; k++) {
        arguments[arity++] = clua_array_node(loop->firsts[k], error);
        arguments[arity++] = clua_array_node_as(loop->nexts[k], shape, error);
        arguments[arity++] = clua_node_memory(CLUA_NODE_TARGET, results[k]->storage->block, results[k]->dtype,
                                              &results[k]->layout, error);
    }
    return clua_compute_effect(clua_node_loop(arguments, arity, loop->times, error), error);
}
