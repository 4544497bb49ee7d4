#include "graph/node.h"

#include "base/integers.h"

#include <string.h>

static clua_node *create(clua_context *context, clua_node_kind kind, clua_dtype dtype, int64_t size,
                         int arity, clua_error *error) {
    size_t bytes =
        sizeof(clua_node) + (size_t)(arity > CLUA_MAX_ARITY ? arity : CLUA_MAX_ARITY) * sizeof(clua_node *);
    clua_node *node = arity > CLUA_MAX_ARITY ? clua_allocate(bytes, error)
                                             : clua_free_list_take(&context->spare_nodes, bytes, error);
    if (!node) return NULL;
    node->references = 1;
    node->context = context;
    node->kind = kind;
    node->dtype = dtype;
    node->size = size;
    return node;
}

/* Gives the node a zeroed detail, or releases it. */
static clua_node *with_detail(clua_node *node, clua_error *error) {
    if (!node) return NULL;
    node->detail = clua_free_list_take(&node->context->spare_details, sizeof(clua_detail), error);
    if (node->detail) return node;
    clua_node_release(node);
    return NULL;
}

static void copy_shape(clua_shape *to, const clua_shape *from) {
    to->ndim = from->ndim;
    memcpy(to->lengths, from->lengths, (size_t)from->ndim * sizeof *from->lengths);
}

static clua_node *with_layout(clua_node *node, const clua_layout *layout, clua_error *error) {
    if (node) node->offset = layout->offset;
    if (clua_layout_is_contiguous(layout)) return node;
    if ((node = with_detail(node, error))) clua_layout_simplify(layout, &node->detail->layout);
    return node;
}

/* Readers */

static void attach(clua_node *node, clua_block *block) {
    node->block = block;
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

/* Leaves */

clua_node *clua_node_memory(clua_node_kind kind, clua_block *block, clua_dtype dtype,
                            const clua_layout *layout, clua_error *error) {
    clua_node *node = create(block->context, kind, dtype, clua_shape_size(&layout->shape), 0, error);
    if (!node) return NULL;
    attach(node, clua_block_retain(block));
    node->arrivals = (clua_arrivals){block->born, (uint32_t)(block->size >> 20), 0};
    return with_layout(node, layout, error);
}

clua_node *clua_node_position(clua_context *context, const clua_layout *layout, clua_error *error) {
    int64_t size = clua_shape_size(&layout->shape);
    return with_layout(create(context, CLUA_NODE_POSITION, CLUA_INT64, size, 0, error), layout, error);
}

clua_node *clua_node_constant(clua_context *context, clua_scalar value, clua_dtype dtype, int64_t size,
                              clua_error *error) {
    clua_node *node = create(context, CLUA_NODE_CONSTANT, dtype, size, 0, error);
    if (node) clua_scalar_store(value, dtype, node->scalar);
    return node;
}

clua_node *clua_node_item(clua_context *context, clua_node_kind kind, int64_t size, clua_error *error) {
    return create(context, kind, CLUA_ITEM, size, 0, error);
}

clua_node *clua_node_state(clua_context *context, clua_dtype dtype, int64_t size, int number,
                           clua_error *error) {
    clua_node *node = create(context, CLUA_NODE_STATE, dtype, size, 0, error);
    if (node) node->offset = number, node->dependence = CLUA_ON_OWN_STATE;
    return node;
}

/* Computed nodes */

static void inherit_dependence(clua_node *node, int k) {
    bool is_elementwise = node->kind == CLUA_NODE_OP || node->kind == CLUA_NODE_CALL ||
                          node->kind == CLUA_NODE_LOOP || (node->kind == CLUA_NODE_GATHER && k == 1);
    clua_dependence dependence = is_elementwise ? node->arguments[k]->dependence : CLUA_ON_OTHER_STATES;
    if (dependence > node->dependence) node->dependence = dependence;
}

/* An argument that has waited for the newest block does not count if it is far larger than that. */
static void count_arrivals(clua_node *node) {
    enum { WIDEST_ELEMENT = 16 };
    clua_arrivals *own = &node->arrivals;
    own->count = 0;
    for (int k = 0; k < node->arity; k++) {
        const clua_node *argument = node->arguments[k];
        bool has_waited = clua_node_is_computed(argument) && argument->born <= own->born &&
                          clua_node_bytes(argument) / WIDEST_ELEMENT >> 20 <= own->megabytes;
        int count = argument->arrivals.count + has_waited;
        if (count > own->count) own->count = count;
    }
}

/* Adding up the arguments' bulks counts what they share twice, which doubles at each step of a loop. So the
 * lighter ones count for no more nodes than have been made since the heaviest, unless they are older and
 * nothing has used them. Each generation shifts a byte of the signature out, so that it repeats with a loop's
 * body. */
static void adopt(clua_node *node, clua_node *const *arguments, int arity, uint32_t mark) {
    const clua_node *heaviest = arguments[0];
    uint64_t total = 1;
    for (int k = 0; k < arity; k++) {
        clua_node *argument = node->arguments[node->arity++] = arguments[k];
        if (argument->dependence) inherit_dependence(node, k);
        node->signature ^= argument->signature >> 8;
        node->folded += argument->folded;
        total += argument->bulk;
        if (argument->bulk > heaviest->bulk) heaviest = argument;
        if (argument->arrivals.megabytes && argument->arrivals.born >= node->arrivals.born)
            node->arrivals = argument->arrivals;
    }
    if (node->arrivals.megabytes) count_arrivals(node);
    node->signature |= mark << 24;
    node->born = ++node->context->clock;
    uint64_t most = heaviest->bulk + (node->born - heaviest->born);
    for (int k = 0; k < arity; k++)
        if (arguments[k]->users++ == 0 && arguments[k]->born < heaviest->born) most += arguments[k]->bulk;
    node->bulk = (uint32_t)(total < most ? total : most);
}

/* It has the dtype of its first argument, unless the caller sets another. */
static clua_node *create_computed(clua_node_kind kind, int64_t size, clua_node *const *arguments, int arity,
                                  uint32_t mark, clua_error *error) {
    bool complete = arity > 0;
    for (int k = 0; k < arity; k++) complete &= arguments[k] != NULL;
    clua_node *node =
        complete ? create(arguments[0]->context, kind, arguments[0]->dtype, size, arity, error) : NULL;
    if (node)
        adopt(node, arguments, arity, mark);
    else
        clua_node_release_all(arguments, arity);
    return node;
}

static uint32_t mark_of(clua_node_kind kind) {
    return UINT8_MAX - kind;
}

clua_node *clua_node_op(clua_op op, clua_dtype dtype, int64_t size, clua_node *const *arguments,
                        clua_error *error) {
    clua_node *node = create_computed(CLUA_NODE_OP, size, arguments, clua_ops[op].arity, op + 1, error);
    if (node) node->op = op, node->dtype = dtype;
    return node;
}

clua_node *clua_node_cast(clua_node *node, clua_dtype dtype, clua_error *error) {
    if (!node || node->dtype == dtype) return node;
    return clua_node_op(CLUA_OP_CAST, dtype, node->size, &node, error);
}

clua_node *clua_node_call(clua_snippet *snippet, clua_dtype dtype, int64_t size, clua_node *const *arguments,
                          int arity, clua_error *error) {
    clua_node *node =
        create_computed(CLUA_NODE_CALL, size, arguments, arity, snippet->digest.bytes[0], error);
    if (node) node->snippet = clua_snippet_retain(snippet), node->dtype = dtype;
    return node;
}

static clua_node *create_marked(clua_node_kind kind, int64_t size, clua_node *const *arguments, int arity,
                                clua_error *error) {
    return create_computed(kind, size, arguments, arity, mark_of(kind), error);
}

clua_node *clua_node_view(clua_node *source, const clua_layout *layout, clua_error *error) {
    int64_t size = clua_shape_size(&layout->shape);
    if (!source || (size == source->size && clua_layout_is_contiguous(layout))) return source;
    clua_node *node = with_layout(create_marked(CLUA_NODE_VIEW, size, &source, 1, error), layout, error);
    if (node) clua_node_shorten(node);
    return node;
}

clua_node *clua_node_window(clua_node *source, clua_node *around, const clua_window *window,
                            clua_error *error) {
    int arity = window->border == CLUA_BORDER_FILL ? 2 : 1;
    clua_node *node = with_detail(create_marked(CLUA_NODE_WINDOW, clua_shape_size(&window->shape),
                                                (clua_node *[]){source, around}, arity, error),
                                  error);
    if (!node) return NULL;
    clua_window *own = &node->detail->window;
    copy_shape(&own->shape, &window->shape);
    for (int axis = 0; axis < window->shape.ndim; axis++)
        own->lengths[axis] = window->lengths[axis], own->firsts[axis] = window->firsts[axis];
    own->border = window->border;
    return node;
}

clua_node *clua_node_join(clua_node *const *pieces, int count, clua_seam seam, clua_error *error) {
    if (count == 1) return pieces[0];
    clua_node *node = with_detail(create_marked(CLUA_NODE_JOIN, 0, pieces, count, error), error);
    if (!node) return NULL;
    for (int k = 0; k < count; k++) node->size += pieces[k]->size;
    node->detail->seam = seam;
    return node;
}

clua_node *clua_node_gather(clua_node *source, clua_node *offsets, clua_error *error) {
    return create_marked(CLUA_NODE_GATHER, offsets ? offsets->size : 0, (clua_node *[]){source, offsets}, 2,
                         error);
}

static clua_node *with_folding(clua_node *node, clua_dtype dtype, const clua_folding *folding,
                               clua_error *error) {
    if (!(node = with_detail(node, error))) return NULL;
    node->dtype = dtype;
    node->snippet = clua_snippet_retain(node->arguments[0]->snippet);
    clua_folding *own = &node->detail->folding;
    copy_shape(&own->shape, &folding->shape);
    node->folded += clua_node_folded_share(node);
    own->axes = folding->axes, own->exclusive = folding->exclusive, own->part = folding->part;
    return node;
}

clua_node *clua_node_reduce(clua_node *items, clua_dtype dtype, const clua_folding *folding,
                            clua_error *error) {
    int64_t size = folding->part ? clua_divide_up(folding->shape.lengths[0], folding->part) : 1;
    for (int axis = 0; axis < folding->shape.ndim; axis++)
        if (!(folding->axes >> axis & 1)) size *= folding->shape.lengths[axis];
    return with_folding(create_marked(CLUA_NODE_REDUCE, size, &items, 1, error), dtype, folding, error);
}

clua_node *clua_node_scan(clua_node *items, clua_node *sink, clua_dtype dtype, const clua_folding *folding,
                          clua_error *error) {
    clua_node *node = create_marked(CLUA_NODE_SCAN, clua_shape_size(&folding->shape),
                                    (clua_node *[]){items, sink}, dtype == CLUA_VOID ? 2 : 1, error);
    return with_folding(node, dtype, folding, error);
}

clua_node *clua_node_product(clua_node *left, clua_node *right, const clua_product *product,
                             clua_error *error) {
    int64_t size =
        clua_divide_up(product->depth, product->part) * product->count * product->rows * product->columns;
    clua_node *node =
        with_detail(create_marked(CLUA_NODE_PRODUCT, size, (clua_node *[]){left, right}, 2, error), error);
    if (!node) return NULL;
    if (node->dtype == CLUA_FLOAT16) node->dtype = CLUA_FLOAT32;
    node->folded += clua_node_folded_share(node);
    memcpy(&node->detail->product, product, offsetof(clua_product, right_by_depth) + sizeof(bool));
    return node;
}

static clua_node *create_effect(clua_node_kind kind, int64_t size, clua_node *const *arguments, int arity,
                                clua_error *error) {
    clua_node *node = create_marked(kind, size, arguments, arity, error);
    if (node) node->dtype = CLUA_VOID;
    return node;
}

clua_node *clua_node_store(clua_node *const *pairs, int arity, clua_error *error) {
    return create_effect(CLUA_NODE_STORE, pairs[1] ? pairs[1]->size : 0, pairs, arity, error);
}

clua_node *clua_node_kernel(const clua_skeleton *skeleton, clua_node *const *arguments, int arity,
                            clua_error *error) {
    int64_t size = arguments[0] ? arguments[0]->size : 0;
    clua_node *node = with_detail(create_effect(CLUA_NODE_KERNEL, size, arguments, arity, error), error);
    if (!node) return NULL;
    clua_skeleton *own = &node->detail->skeleton;
    own->file = skeleton->file, own->kernel = skeleton->kernel;
    own->helper = skeleton->helper, own->defines = skeleton->defines;
    own->cpu = skeleton->cpu, own->any_order = skeleton->any_order;
    own->group_size = skeleton->group_size, own->unroll = skeleton->unroll, own->groups = skeleton->groups;
    for (; own->number_count < skeleton->number_count; own->number_count++)
        own->numbers[own->number_count] = skeleton->numbers[own->number_count];
    return node;
}

clua_node *clua_node_loop(clua_node *const *arguments, int arity, int64_t times, clua_error *error) {
    clua_node *node =
        create_effect(CLUA_NODE_LOOP, arguments[1] ? arguments[1]->size : 0, arguments, arity, error);
    if (!node) return NULL;
    node->offset = times;
    if (node->dependence != CLUA_ON_OTHER_STATES) {
        node->dependence = CLUA_OUTSIDE_LOOP;
        return node;
    }
    clua_node_release(node);
    clua_error_set(error, false,
                   "the functions must be elementwise: they cannot slice, shift, join or reduce the states");
    return NULL;
}

/* Lifetime */

static void drop_detail(clua_node *node) {
    if (node->detail) clua_free_list_give(&node->context->spare_details, node->detail);
    node->detail = NULL;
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
        for (int k = 0; k < first->arity; k++) {
            first->arguments[k]->users--;
            dead = drop(first->arguments[k], dead);
        }
        clua_snippet_release(first->snippet);
        drop_detail(first);
        clua_free_list_give(&first->context->spare_nodes, first);
    }
}

void clua_node_release_all(clua_node *const *nodes, int count) {
    for (int k = 0; k < count; k++) clua_node_release(nodes[k]);
}

/* Changes of form */

void clua_node_move(clua_node *reader, clua_block *block) {
    clua_block_retain(block);
    detach(reader);
    attach(reader, block);
}

/* It keeps its detail. */
static void make_load(clua_node *node, clua_block *block, int64_t offset) {
    clua_block_retain(block);
    detach(node);
    for (int k = 0; k < node->arity; k++) node->arguments[k]->users--;
    clua_node_release_all(node->arguments, node->arity);
    clua_snippet_release(node->snippet);
    if (node->kind != CLUA_NODE_POINTER) node->kind = CLUA_NODE_LOAD;
    node->op = 0, node->arity = 0, node->bulk = 0, node->asks = 0, node->folded = 0;
    node->arrivals.count = 0;
    node->snippet = NULL;
    node->offset = offset;
    memset(node->scalar, 0, sizeof node->scalar);
    attach(node, block);
}

void clua_node_settle(clua_node *node, clua_block *block) {
    drop_detail(node);
    make_load(node, block, 0);
}

void clua_node_become(clua_node *node, clua_node *load) {
    drop_detail(node);
    node->detail = load->detail;
    load->detail = NULL;
    make_load(node, load->block, load->offset);
}

void clua_view_shorten(clua_node *view) {
    const clua_node *source = view->arguments[0];
    if (source->kind == CLUA_NODE_LOAD && !source->detail)
        make_load(view, source->block, source->offset + view->offset);
}

float clua_node_folded_share(const clua_node *node) {
    if (!clua_node_accumulates(node)) return 0;
    float share = (float)clua_node_bytes(node) / (float)clua_context_memory_limit(node->context);
    return share >= 0x1p-12F ? share : 0;
}

clua_layout clua_node_layout(const clua_node *node) {
    clua_layout layout = node->detail ? node->detail->layout : (clua_layout){{1, {node->size}}, {1}, 0};
    layout.offset = node->offset;
    return layout;
}

bool clua_node_same_memory(const clua_node *a, const clua_node *b) {
    if (a->block != b->block || a->dtype != b->dtype || a->size != b->size || a->offset != b->offset)
        return false;
    return a->detail && b->detail ? clua_layout_equal(&a->detail->layout, &b->detail->layout)
                                  : a->detail == b->detail;
}
