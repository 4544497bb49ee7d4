#include "expr/node.h"

static clua_node *create(clua_context *context, clua_node_kind kind, clua_dtype dtype, int arity,
                         clua_error *error) {
    size_t size =
        sizeof(clua_node) + (size_t)(arity > CLUA_MAX_ARITY ? arity : CLUA_MAX_ARITY) * sizeof(clua_node *);
    clua_node *node = arity > CLUA_MAX_ARITY ? clua_allocate(size, error)
                                             : clua_spares_take(&context->spare_nodes, size, error);
    if (!node) return NULL;
    node->references = 1;
    node->context = context;
    node->kind = kind;
    node->dtype = dtype;
    node->bulk.nodes = 1;
    node->born = ++context->clock;
    return node;
}

static void attach(clua_node *node, clua_block *block, const clua_layout *layout) {
    node->block = block;
    node->layout = *layout;
    node->bulk = (clua_bulk){.nodes = 1, .inputs = 1, .pinned = block->size};
    if (node->kind == CLUA_NODE_TARGET) return;
    node->previous = NULL;
    node->next = block->readers;
    if (node->next) node->next->previous = node;
    block->readers = node;
}

static void detach(clua_node *node) {
    if (!node->block) return;
    if (node->kind != CLUA_NODE_TARGET) {
        *(node->previous ? &node->previous->next : &node->block->readers) = node->next;
        if (node->next) node->next->previous = node->previous;
        if (!node->block->readers) node->block->reader_checks = 0;
    }
    clua_block_release(node->block);
    node->block = NULL;
}

clua_node *clua_node_memory(clua_node_kind kind, clua_block *block, clua_dtype dtype,
                            const clua_layout *layout, clua_error *error) {
    clua_node *node = create(block->context, kind, dtype, 0, error);
    if (node) attach(node, clua_block_retain(block), layout);
    return node;
}

clua_node *clua_node_index(clua_context *context, const clua_layout *layout, clua_error *error) {
    clua_node *node = create(context, CLUA_NODE_INDEX, CLUA_INT64, 0, error);
    if (!node) return NULL;
    node->layout = *layout;
    node->bulk.inputs = 1;
    return node;
}

clua_node *clua_node_scalar(clua_context *context, clua_scalar value, clua_dtype dtype, clua_error *error) {
    clua_node *node = create(context, CLUA_NODE_SCALAR, dtype, 0, error);
    if (node) clua_scalar_store(value, dtype, node->scalar);
    return node;
}

clua_node *clua_node_item(clua_context *context, clua_node_kind kind, clua_error *error) {
    return create(context, kind, CLUA_ITEM, 0, error);
}

/* Each generation shifts a byte of the signature out, so that it repeats with a loop's body. */
static void adopt(clua_node *node, clua_node *argument) {
    node->arguments[node->arity++] = argument;
    node->signature ^= argument->signature >> 8;
    node->bulk.nodes += argument->bulk.nodes;
    node->bulk.operations += argument->bulk.operations;
    node->bulk.cost += argument->bulk.cost;
    node->bulk.inputs += argument->bulk.inputs;
    node->bulk.pinned += argument->bulk.pinned;
}

static clua_node *create_computed(clua_node_kind kind, clua_dtype dtype, const clua_shape *shape,
                                  clua_node *const *arguments, int arity, clua_error *error) {
    bool complete = arity > 0;
    for (int k = 0; k < arity; k++) complete &= arguments[k] != NULL;
    clua_node *node = complete ? create(arguments[0]->context, kind, dtype, arity, error) : NULL;
    if (!node) {
        clua_node_release_all(arguments, arity);
        return NULL;
    }
    node->layout.shape = *shape;
    node->bulk.operations = 1;
    for (int k = 0; k < arity; k++) adopt(node, arguments[k]);
    return node;
}

clua_node *clua_node_op(clua_op op, clua_dtype dtype, const clua_shape *shape, clua_node *const *arguments,
                        clua_error *error) {
    clua_node *node = create_computed(CLUA_NODE_OP, dtype, shape, arguments, clua_ops[op].arity, error);
    if (!node) return NULL;
    node->op = op;
    node->bulk.cost += (uint64_t)clua_ops[op].cost;
    node->signature |= (uint32_t)(op + 1) << 24;
    return node;
}

clua_node *clua_node_cast(clua_node *node, clua_dtype dtype, clua_error *error) {
    if (!node || node->dtype == dtype) return node;
    return clua_node_op(CLUA_OP_CAST, dtype, &node->layout.shape, &node, error);
}

clua_node *clua_node_call(clua_snippet *snippet, const char *function, clua_dtype dtype,
                          const clua_shape *shape, clua_node *const *arguments, int arity,
                          clua_error *error) {
    clua_node *node = create_computed(CLUA_NODE_CALL, dtype, shape, arguments, arity, error);
    if (!node) return NULL;
    node->snippet = clua_snippet_retain(snippet);
    node->function = function;
    node->bulk.cost += (uint64_t)snippet->cost;
    node->signature |= (uint32_t)snippet->digest.bytes[0] << 24;
    return node;
}

clua_node *clua_node_retain(clua_node *node) {
    node->references++;
    return node;
}

/* Drops a reference. A node that dies joins the list, which reuses its link among the readers. */
static clua_node *drop(clua_node *node, clua_node *dead) {
    if (!node || --node->references) return dead;
    detach(node);
    node->next = dead;
    return node;
}

void clua_node_release(clua_node *node) {
    for (clua_node *dead = drop(node, NULL); dead;) {
        clua_node *first = dead;
        dead = first->next;
        for (int k = 0; k < first->arity; k++) dead = drop(first->arguments[k], dead);
        clua_snippet_release(first->snippet);
        clua_spares_give(&first->context->spare_nodes, first);
    }
}

void clua_node_release_all(clua_node *const *nodes, int count) {
    for (int k = 0; k < count; k++) clua_node_release(nodes[k]);
}

void clua_node_move(clua_node *node, clua_block *block, const clua_layout *layout) {
    clua_block_retain(block);
    detach(node);
    if (clua_node_is_computed(node)) {
        clua_node_release_all(node->arguments, node->arity);
        clua_snippet_release(node->snippet);
        node->kind = CLUA_NODE_LOAD;
        node->arity = 0;
        node->snippet = NULL;
    }
    attach(node, block, layout);
}

bool clua_node_same_input(const clua_node *a, const clua_node *b) {
    return a->block == b->block && a->kind == b->kind && a->dtype == b->dtype &&
           clua_layout_equal(&a->layout, &b->layout);
}
