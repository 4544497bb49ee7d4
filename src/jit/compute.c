#include "jit/compute.h"

#include "jit/map.h"

enum {
    BATCH_OPERANDS = 96,
    ASKS_TO_KEEP = 3,   /* twice is common, as in a softmax, and cheaper to repeat than to store */
    ASKS_TO_INSIST = 6, /* so many mean a loop, and not the components of a force */
};

static bool compute_batch(clua_node *const *nodes, int count, clua_error *error) {
    clua_context *context = nodes[0]->context;
    clua_layout layout = clua_layout_row_major(&nodes[0]->layout.shape);
    clua_target targets[CLUA_MAX_TARGETS];
    int made = 0;
    for (; made < count; made++) {
        clua_block *block = clua_block_allocate(context, clua_node_bytes(nodes[made]), error);
        if (!block) break;
        targets[made] = (clua_target){block, nodes[made]->dtype, layout, true};
    }
    clua_work work = {.shape = layout.shape, .roots = nodes, .root_count = count, .targets = targets};
    bool ok = made == count && clua_map_launch(context, &work, NULL, error);
    for (int k = 0; k < made; k++) {
        if (ok) clua_node_move(nodes[k], targets[k].block, &layout);
        clua_block_release(targets[k].block);
    }
    return ok;
}

static bool is_listed(clua_node *const *nodes, int count, const clua_node *node) {
    for (int k = 0; k < count; k++)
        if (nodes[k] == node) return true;
    return false;
}

/* Takes the first node, which is computed, and as many later ones of its shape as one kernel holds. */
static int gather_batch(clua_node *const *nodes, int count, clua_node **batch) {
    int size = 0;
    batch[size++] = nodes[0];
    if (count == 1) return size;
    clua_graph graph;
    clua_graph_begin(&graph, nodes[0]->context);
    clua_graph_add(&graph, nodes[0]);
    for (int k = 1; k < count && size < CLUA_MAX_TARGETS; k++) {
        if (!clua_node_is_computed(nodes[k]) || is_listed(batch, size, nodes[k]) ||
            !clua_shape_equal(&nodes[k]->layout.shape, &nodes[0]->layout.shape))
            continue;
        if (!clua_graph_add(&graph, nodes[k])) break;
        clua_census census = clua_graph_measure(&graph);
        if (census.bulk.inputs + (uint64_t)size >= BATCH_OPERANDS || census.links > CLUA_MAX_LINKS) break;
        batch[size++] = nodes[k];
    }
    return size;
}

/* Computing one node may release another, so all are held meanwhile. */
static bool compute_all(clua_node *const *nodes, int count, clua_error *error) {
    for (int k = 0; k < count; k++) clua_node_retain(nodes[k]);
    bool ok = true;
    for (int k = 0; k < count && ok; k++) {
        clua_node *batch[CLUA_MAX_TARGETS];
        if (clua_node_is_computed(nodes[k]))
            ok = compute_batch(batch, gather_batch(nodes + k, count - k, batch), error);
    }
    clua_node_release_all(nodes, count);
    return ok;
}

/* A node that takes far more memory than its inputs do has to be asked for more often, and is never kept if
 * it is a short formula or would crowd the device. */
static bool is_worth_keeping(const clua_node *node) {
    enum { SMALL = 1 << 20, GROWTH = 16, SHORT_FORMULA = 4 };
    uint64_t bytes = clua_node_bytes(node), pinned = node->bulk.pinned;
    if (node->asks < ASKS_TO_KEEP || node->dtype >= CLUA_DTYPES) return false;
    if (pinned && (bytes <= SMALL || bytes / GROWTH <= pinned)) return true;
    if (pinned && node->asks < ASKS_TO_INSIST) return false;
    return node->bulk.operations >= SHORT_FORMULA && bytes <= clua_pool_limit(node->context) / 8;
}

typedef struct {
    clua_node *nodes[CLUA_MAX_TARGETS];
    int count;
    uint64_t walk;
} popular_list;

static void ask(popular_list *list, clua_node *node) {
    if (!clua_node_is_computed(node) || node->seen == list->walk) return;
    node->seen = list->walk;
    if (node->asks < ASKS_TO_INSIST) node->asks++;
    if (list->count < CLUA_MAX_TARGETS && is_worth_keeping(node)) {
        list->nodes[list->count++] = node;
        return;
    }
    for (int k = 0; k < node->arity; k++) ask(list, node->arguments[k]);
}

bool clua_compute_popular(clua_node *const *roots, int count, clua_error *error) {
    popular_list list = {.walk = ++roots[0]->context->clock};
    for (int k = 0; k < count; k++) ask(&list, roots[k]);
    return compute_all(list.nodes, list.count, error);
}

bool clua_compute_nodes(clua_node *const *nodes, int count, clua_error *error) {
    return count == 0 || (clua_compute_popular(nodes, count, error) && compute_all(nodes, count, error));
}
