#include "exec/readers.h"

#include "exec/compute.h"
#include "runtime/transfer.h"

enum {
    /* Looking at a reader costs about what copying 16 bytes does. Once the looking has cost as much as one
     * copy of the block would, that copy is made, which keeps a loop over rows linear. */
    BYTES_PER_CHECK = 16,
    FREE_CHECKS = 65536,
    MOST_NODES = 1024,
};

/* The graph of the value that is written, each node after its arguments. */
typedef struct {
    clua_node *nodes[MOST_NODES];
    size_t inner_references[MOST_NODES]; /* from the root, and from nodes that only it keeps alive */
    bool is_displaced[MOST_NODES];       /* used at other positions than its own */
    int count;
    uint64_t walk;
} value_graph;

static bool add_nodes(value_graph *graph, clua_node *node) {
    if (node->seen == graph->walk) return true;
    clua_node_shorten(node);
    for (int k = 0; k < node->arity; k++)
        if (!add_nodes(graph, node->arguments[k])) return false;
    if (graph->count == MOST_NODES) return false;
    node->seen = graph->walk;
    graph->inner_references[node->slot = graph->count] = 0;
    graph->is_displaced[graph->count] = false;
    graph->nodes[graph->count++] = node;
    return true;
}

static bool is_private(const value_graph *graph, const clua_node *node) {
    return node->seen == graph->walk &&
           (node->slot == graph->count - 1 || graph->inner_references[node->slot] == node->references);
}

static bool study(value_graph *graph, clua_node *value) {
    graph->count = 0;
    graph->walk = ++value->context->walks;
    if (!add_nodes(graph, value)) return false;
    for (int k = graph->count - 1; k >= 0; k--) {
        const clua_node *node = graph->nodes[k];
        bool displaces = graph->is_displaced[k] || node->kind > CLUA_NODE_CALL;
        for (int j = 0; j < node->arity; j++) {
            graph->inner_references[node->arguments[j]->slot] += is_private(graph, node);
            graph->is_displaced[node->arguments[j]->slot] |= displaces;
        }
    }
    return true;
}

static bool is_in_step(const value_graph *graph, const clua_node *reader, const clua_node *target) {
    return reader->kind == CLUA_NODE_LOAD && clua_node_same_memory(reader, target) &&
           (reader->seen != graph->walk || !graph->is_displaced[reader->slot]);
}

static bool overlaps(const clua_node *reader, const clua_array *view) {
    clua_layout layout = clua_node_layout(reader);
    return clua_layout_may_overlap(&layout, clua_dtypes[reader->dtype].size, &view->layout,
                                   clua_dtypes[view->dtype].size);
}

static clua_layout distinct_layout(const clua_node *reader) {
    clua_layout layout = clua_node_layout(reader);
    return clua_layout_distinct(&layout);
}

static size_t distinct_bytes(const clua_node *reader) {
    clua_layout distinct = distinct_layout(reader);
    return (size_t)clua_shape_size(&distinct.shape) * clua_dtypes[reader->dtype].size;
}

static void add_other(clua_disturbance *self, clua_node *reader, size_t *room) {
    for (int k = 0; k < self->other_count; k++)
        if (clua_node_same_memory(self->others[k], reader)) return;
    self->is_crowded = self->other_count == CLUA_MOST_VIEW_COPIES || distinct_bytes(reader) >= *room;
    if (self->is_crowded) return;
    *room -= distinct_bytes(reader);
    self->others[self->other_count++] = reader;
}

clua_disturbance clua_readers_survey(const clua_array *view, const clua_node *target, clua_node *value) {
    clua_block *block = view->storage->block;
    clua_disturbance self = {0};
    value_graph graph;
    if (!block->readers) return self;
    bool is_known = value && study(&graph, value), is_displaced = false;
    size_t room = view->storage->size;
    for (clua_node *reader = block->readers; reader && !self.is_crowded; reader = reader->next) {
        if (++block->reader_checks > FREE_CHECKS + view->storage->size / BYTES_PER_CHECK) {
            self.is_crowded = true;
        } else if (is_known && is_in_step(&graph, reader, target)) {
            self.in_step = reader;
            self.outlives |= !is_private(&graph, reader);
        } else if (overlaps(reader, view)) {
            is_displaced |= target && clua_node_same_memory(reader, target);
            add_other(&self, reader, &room);
        }
    }
    if (is_displaced) self.in_step = NULL; /* they share that one's copy */
    return self;
}

bool clua_readers_are_shifted(const clua_array *view, const clua_block *block, clua_node *value) {
    value_graph graph;
    if (!study(&graph, value)) return true;
    clua_layout own = {0};
    clua_layout_simplify(&view->layout, &own);
    own.offset = view->layout.offset;
    for (int k = 0; k < graph.count; k++) {
        if (graph.nodes[k]->block != block) continue;
        clua_layout layout = clua_node_layout(graph.nodes[k]);
        if (graph.is_displaced[k] || !clua_layout_equal(&layout, &own)) return true;
    }
    return false;
}

/* Copies */

/* Calls `move` for the reader and every other of its view. The reader comes last, since it names the view. */
static bool for_same_view(clua_node *reader, bool (*move)(clua_node *reader, void *state), void *state) {
    for (clua_node *other = reader->block->readers, *next = NULL; other; other = next) {
        next = other->next;
        if (other != reader && clua_node_same_memory(other, reader) && !move(other, state)) return false;
    }
    return move(reader, state);
}

static bool settle_on(clua_node *reader, void *copy) {
    clua_node_settle(reader, copy);
    return true;
}

void clua_readers_redirect(clua_node *reader, clua_block *copy) {
    for_same_view(reader, settle_on, copy);
}

typedef struct {
    clua_block *block;
    clua_layout layout;
    clua_error *error;
} view_copy;

static bool move_to(clua_node *reader, void *state) {
    const view_copy *copy = state;
    clua_node *load =
        clua_node_memory(CLUA_NODE_LOAD, copy->block, reader->dtype, &copy->layout, copy->error);
    if (load) clua_node_become(reader, load);
    clua_node_release(load);
    return load != NULL;
}

/* Copies the reader's distinct elements, and gives the layout that finds them in the copy. */
static bool copy_view(const clua_node *reader, view_copy *copy, clua_error *error) {
    clua_layout distinct = distinct_layout(reader), own = clua_node_layout(reader);
    size_t size = clua_dtypes[reader->dtype].size;
    if (clua_layout_is_dense(&distinct)) {
        int64_t first = clua_layout_extent(&distinct).begin;
        copy->layout = own;
        copy->layout.offset -= first;
        return (copy->block = clua_block_allocate(reader->context, distinct_bytes(reader), error)) &&
               clua_block_copy(copy->block, 0, reader->block, (size_t)first * size, distinct_bytes(reader),
                               (clua_order){0}, error);
    }
    copy->layout = clua_layout_row_major(&distinct.shape);
    clua_layout_broadcast(&copy->layout, &own.shape);
    clua_node *source = clua_node_memory(CLUA_NODE_LOAD, reader->block, reader->dtype, &distinct, error);
    bool ok = source && clua_compute(&source, 1, &copy->block, error);
    clua_node_release(source);
    return ok;
}

static bool move_view_to_copy(clua_node *reader, clua_error *error) {
    view_copy copy = {.error = error};
    bool ok = copy_view(reader, &copy, error) && for_same_view(reader, move_to, &copy);
    clua_block_release(copy.block);
    return ok;
}

static bool move_all_to_copy(const clua_storage *storage, clua_error *error) {
    clua_block *block = storage->block, *copy = clua_block_duplicate(block, storage->size, error);
    if (!copy) return false;
    while (block->readers) clua_node_move(block->readers, copy);
    clua_block_release(copy);
    return true;
}

bool clua_readers_protect(const clua_array *view, clua_disturbance *disturbed, clua_error *error) {
    if (disturbed->is_crowded) {
        disturbed->in_step = NULL;
        return move_all_to_copy(view->storage, error);
    }
    for (int k = 0; k < disturbed->other_count; k++)
        if (!move_view_to_copy(disturbed->others[k], error)) return false;
    return true;
}
