#include "jit/limit.h"

#include "expr/graph.h"
#include "jit/compute.h"

#include <stdlib.h>

enum {
    MOST_OPERATIONS = 96,
    MOST_NODES = 384,
    MOST_INPUTS = 32,
    FEW_BLOCKS = 3, /* so many are never too much to pin */
    PINNED_BYTES = 256 << 20,
    PINNED_BLOCKS = 8,
};

static bool within_counts(const clua_bulk *bulk) {
    return bulk->operations <= MOST_OPERATIONS && bulk->nodes <= MOST_NODES && bulk->inputs <= MOST_INPUTS;
}

static bool within_limits(const clua_census *census, uint64_t memory) {
    uint64_t pinned = census->bulk.pinned;
    bool pins_much =
        pinned > memory / 3 || (pinned > PINNED_BYTES && pinned > PINNED_BLOCKS * census->largest);
    return within_counts(&census->bulk) && census->links <= CLUA_MAX_LINKS / 2 &&
           (census->blocks <= FEW_BLOCKS || !pins_much);
}

/* A graph's computed nodes in order of making, each with the last place at which it is used. */
typedef struct {
    clua_node *nodes[CLUA_MAX_NODES];
    int last_use[CLUA_MAX_NODES];
    int count;
} history;

static int by_birth(const void *a, const void *b) {
    uint64_t first = (*(clua_node *const *)a)->born, second = (*(clua_node *const *)b)->born;
    return (first > second) - (first < second);
}

static void recall(history *past, const clua_graph *graph) {
    past->count = 0;
    for (int k = 0; k < graph->count; k++)
        if (clua_node_is_computed(graph->nodes[k])) past->nodes[past->count++] = graph->nodes[k];
    qsort(past->nodes, (size_t)past->count, sizeof(clua_node *), by_birth);
    for (int k = 0; k < past->count; k++) {
        clua_node *node = past->nodes[k];
        node->slot = past->last_use[k] = k;
        for (int j = 0; j < node->arity; j++)
            if (clua_node_is_computed(node->arguments[j])) past->last_use[node->arguments[j]->slot] = k;
    }
}

/* The nodes made up to `moment` that later ones use. */
static int find_frontier(const history *past, int moment, clua_node **frontier) {
    int count = 0;
    for (int k = 0; k <= moment; k++)
        if (past->last_use[k] > moment) frontier[count++] = past->nodes[k];
    return count;
}

/* Computes what was alive at one moment in the middle of the graph's making: the one with the fewest values,
 * then the least signature. In a loop that is the same point of the body every time, so the same kernel comes
 * back. Near the root the count would miss a loop's other variables, which the root does not use yet. */
static bool cut(const clua_graph *graph, clua_error *error) {
    history past;
    recall(&past, graph);
    clua_node *frontier[CLUA_MAX_NODES];
    uint64_t least = UINT64_MAX;
    int best = -1;
    for (int moment = past.count * 3 / 4 - 1; moment >= 0 && moment >= past.count / 3 - 1; moment--) {
        uint64_t rank =
            (uint64_t)find_frontier(&past, moment, frontier) << 32 | past.nodes[moment]->signature;
        if (rank < least) least = rank, best = moment;
    }
    return clua_compute_nodes(frontier, find_frontier(&past, best, frontier), error);
}

static clua_node *heaviest_argument(const clua_node *root) {
    clua_node *heaviest = NULL;
    for (int k = 0; k < root->arity; k++) {
        clua_node *argument = root->arguments[k];
        if (clua_node_is_computed(argument) && (!heaviest || argument->bulk.nodes > heaviest->bulk.nodes))
            heaviest = argument;
    }
    return heaviest;
}

/* Each argument is within the limits already, so whatever is computed here fits a kernel. */
bool clua_limit_enforce(clua_node *root, clua_error *error) {
    uint64_t memory = clua_pool_limit(root->context);
    const clua_bulk *bound = &root->bulk;
    if (within_counts(bound) && bound->pinned <= PINNED_BYTES && bound->pinned <= memory / 3) return true;
    for (bool first = true;; first = false) {
        clua_graph graph;
        clua_graph_begin(&graph, root->context);
        bool whole = clua_graph_add(&graph, root);
        clua_census census = clua_graph_measure(&graph);
        clua_node *heaviest = heaviest_argument(root);
        root->bulk = census.bulk;
        if (!heaviest || (whole && within_limits(&census, memory))) return true;
        if (!(first && whole ? cut(&graph, error) : clua_compute_nodes(&heaviest, 1, error))) return false;
    }
}

bool clua_limit_broadcast(clua_node *node, const clua_shape *shape, clua_error *error) {
    enum { CHEAP = 8, REPEATS = 8, SMALL = 1 << 14 };
    if (!clua_node_is_computed(node) || node->bulk.cost < CHEAP) return true;
    int64_t size = clua_shape_size(shape);
    if (size < SMALL || size / REPEATS < clua_shape_size(&node->layout.shape)) return true;
    return clua_compute_nodes(&node, 1, error);
}
