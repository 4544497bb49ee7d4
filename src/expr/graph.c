#include "expr/graph.h"

void clua_graph_begin(clua_graph *graph, clua_context *context) {
    graph->count = 0;
    graph->walk = ++context->clock;
}

/* The recursion is as deep as a graph is tall, which jit/limit.c bounds. */
bool clua_graph_add(clua_graph *graph, clua_node *root) {
    if (root->seen == graph->walk) return true;
    for (int k = 0; k < root->arity; k++)
        if (!clua_graph_add(graph, root->arguments[k])) return false;
    if (graph->count == CLUA_MAX_NODES) return false;
    root->seen = graph->walk;
    root->slot = graph->count;
    graph->nodes[graph->count++] = root;
    return true;
}

clua_census clua_graph_measure(const clua_graph *graph) {
    clua_census census = {.bulk.nodes = (uint64_t)graph->count};
    clua_bulk *bulk = &census.bulk;
    const clua_node *inputs[CLUA_MAX_NODES];
    for (int k = 0; k < graph->count; k++) {
        const clua_node *node = graph->nodes[k];
        census.links += node->arity;
        bulk->operations += clua_node_is_computed(node);
        if (node->kind == CLUA_NODE_OP) bulk->cost += (uint64_t)clua_ops[node->op].cost;
        if (node->kind == CLUA_NODE_CALL) bulk->cost += (uint64_t)node->snippet->cost;
        if (!clua_node_is_input(node)) continue;

        bool new_input = true, new_block = node->block != NULL;
        for (uint64_t other = 0; other < bulk->inputs && new_input; other++) {
            new_block &= inputs[other]->block != node->block;
            new_input = !clua_node_same_input(inputs[other], node);
        }
        if (new_input) inputs[bulk->inputs++] = node;
        if (!new_block) continue;
        census.blocks++;
        bulk->pinned += node->block->size;
        if (node->block->size > census.largest) census.largest = node->block->size;
    }
    return census;
}

static bool reshape_input(const clua_node *input, const clua_shape *from, const clua_shape *to,
                          clua_layout *layout) {
    *layout = input->layout;
    return clua_layout_broadcast(layout, from) && clua_layout_reshape(layout, to);
}

bool clua_graph_can_reshape(clua_node *root, const clua_shape *shape) {
    clua_graph graph;
    clua_graph_begin(&graph, root->context);
    bool possible = clua_graph_add(&graph, root);
    clua_layout layout;
    for (int k = 0; k < graph.count && possible; k++)
        if (clua_node_is_strided(graph.nodes[k]))
            possible = reshape_input(graph.nodes[k], &root->layout.shape, shape, &layout);
    return possible;
}

/* `copies` holds those of its arguments, by slot. */
static clua_node *copy_reshaped(clua_node *node, clua_node *const *copies, const clua_shape *from,
                                const clua_shape *to, clua_error *error) {
    clua_node *arguments[CLUA_MAX_ARGUMENTS];
    for (int k = 0; k < node->arity; k++) arguments[k] = clua_node_retain(copies[node->arguments[k]->slot]);
    clua_layout layout;
    if (clua_node_is_strided(node)) reshape_input(node, from, to, &layout);
    switch (node->kind) {
    case CLUA_NODE_LOAD: return clua_node_memory(node->kind, node->block, node->dtype, &layout, error);
    case CLUA_NODE_INDEX: return clua_node_index(node->context, &layout, error);
    case CLUA_NODE_OP: return clua_node_op(node->op, node->dtype, to, arguments, error);
    case CLUA_NODE_CALL:
        return clua_node_call(node->snippet, node->function, node->dtype, to, arguments, node->arity, error);
    default: return clua_node_retain(node);
    }
}

clua_node *clua_graph_reshape(clua_node *root, const clua_shape *shape, clua_error *error) {
    clua_graph graph;
    clua_graph_begin(&graph, root->context);
    clua_graph_add(&graph, root);
    clua_node *copies[CLUA_MAX_NODES], *last = NULL;
    int count = 0;
    while (count < graph.count &&
           (last = copy_reshaped(graph.nodes[count], copies, &root->layout.shape, shape, error)))
        copies[count++] = last;
    for (int k = 0; k < count; k++)
        if (graph.nodes[k]->asks) copies[k]->asks = graph.nodes[k]->asks - 1;
    if (last) {
        clua_node_retain(last);
        last->bulk = root->bulk;
    }
    clua_node_release_all(copies, count);
    return last;
}
