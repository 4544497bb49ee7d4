/* The graph: what is meant, with nothing about how it runs. A node stands for `size` elements in a row, and
 * only the nodes that rearrange or fold them know of shapes, so a reshape is no node at all.
 *
 * Nodes are counted, and a node's value never changes, though its form may: once stored, it becomes a load.
 * Each constructor gives one reference, or NULL with the error set. It takes over the references to its
 * arguments, and fails if one of them is NULL, so that constructors nest. */
#ifndef CLUA_GRAPH_NODE_H
#define CLUA_GRAPH_NODE_H

#include "graph/layout.h"
#include "graph/op.h"
#include "graph/scalar.h"
#include "graph/snippet.h"
#include "runtime/pool.h"

enum { CLUA_MAX_ARGUMENTS = 66 }; /* 64 operands, and the two items that a scan's sink gets */

typedef enum {
    CLUA_NODE_LOAD,     /* the elements of a block that its layout locates */
    CLUA_NODE_POINTER,  /* the address of contiguous elements, for a snippet to read */
    CLUA_NODE_TARGET,   /* memory to write; such a node lasts for one plan */
    CLUA_NODE_POSITION, /* the offsets that its layout gives, as int64 */
    CLUA_NODE_CONSTANT,
    CLUA_NODE_ITEM,     /* for a scan's sink: the inclusive result, */
    CLUA_NODE_PREVIOUS, /* and the exclusive one */
    CLUA_NODE_STATE,    /* what a loop's state, numbered by the offset, holds in any turn */

    CLUA_NODE_OP,   /* each argument has as many elements, or one */
    CLUA_NODE_CALL, /* the same, of a snippet's function or a fold's `lift` */

    CLUA_NODE_VIEW,   /* the argument's elements that its layout locates */
    CLUA_NODE_WINDOW, /* the argument shifted and extended; a second argument lies around it */
    CLUA_NODE_JOIN,   /* the arguments one after another along an axis */
    CLUA_NODE_GATHER, /* the first argument's elements at the offsets that the second gives */

    CLUA_NODE_REDUCE, /* of the items that its argument gives */
    CLUA_NODE_SCAN,   /* the same; a second argument is a sink, which gets each result instead */

    CLUA_NODE_PRODUCT, /* of two stacks of matrices */

    CLUA_NODE_STORE,  /* writes values to targets: its arguments are one or two such pairs */
    CLUA_NODE_KERNEL, /* hands items to a skeleton of src/ops/, along with the targets that follow */
    CLUA_NODE_LOOP, /* whether an element goes on; then for each state its first value, its next, and a target
                     */
} clua_node_kind;

/* How a node depends on the states of a loop. */
typedef enum { CLUA_OUTSIDE_LOOP, CLUA_ON_OWN_STATE, CLUA_ON_OTHER_STATES } clua_dependence;

/* What a window shows beyond its argument's ends. The last four are `pad`'s modes. */
typedef enum {
    CLUA_BORDER_FILL,
    CLUA_BORDER_EDGE,
    CLUA_BORDER_REFLECT,
    CLUA_BORDER_SYMMETRIC,
    CLUA_BORDER_WRAP,
} clua_border;

/* Position 0 along each axis of `shape` shows position `firsts` of an argument with those `lengths`. */
typedef struct {
    clua_shape shape;
    int64_t lengths[CLUA_MAX_AXES], firsts[CLUA_MAX_AXES];
    clua_border border;
} clua_window;

/* How many elements lie before and after the axis of a join. */
typedef struct {
    int64_t outer, inner;
} clua_seam;

typedef struct {
    clua_shape shape; /* of the items */
    unsigned axes;    /* a bit for each that is folded */
    bool exclusive;
    int64_t part; /* if not 0, a reduction of one axis gives a result for each part of this length */
} clua_folding;

/* The arguments are (count, rows, depth) and (count, depth, columns), each with its last two axes in
 * whichever order its flag says. The result is (parts, count, rows, columns): a sum for each `part` of the
 * depth. */
typedef struct {
    int64_t count, rows, columns, depth, part;
    bool left_by_depth, right_by_depth; /* the depth comes last */
} clua_product;

enum { CLUA_MAX_SKELETON_NUMBERS = 6 };

/* A file of kernels/skeletons/ and how to launch it. Its strings are static. */
typedef struct {
    const char *file, *kernel;
    const char *helper;  /* other files to put before it, with spaces between, or NULL */
    const char *defines; /* text for its own holes, or NULL */
    bool cpu;            /* its runs are a CPU's */
    bool any_order;      /* it may take the elements in the order of their memory */
    int group_size, unroll;
    int64_t groups;
    int64_t numbers[CLUA_MAX_SKELETON_NUMBERS]; /* its last parameters */
    int number_count;
} clua_skeleton;

/* Unused bytes are zero, so that two can be compared as memory. */
typedef union {
    clua_layout layout; /* simplified, with its offset in the node */
    clua_window window;
    clua_seam seam;
    clua_folding folding;
    clua_product product;
    clua_skeleton skeleton;
} clua_detail;

/* The newest block of a megabyte or more that a graph reads, and how many times in a row the graph has taken
 * in one that was made while it waited, as a running total of a loop's results does. */
typedef struct {
    uint64_t born;
    uint32_t megabytes; /* 0 if it reads none */
    int count;
} clua_arrivals;

/* Like a block, a node does not keep its context alive. */
typedef struct clua_node {
    size_t references;
    size_t users; /* how many of those are other nodes' */
    clua_context *context;
    clua_node_kind kind;
    clua_dtype dtype;
    clua_op op;
    int64_t size, offset;
    clua_detail *detail; /* NULL in place of a contiguous layout */

    clua_block *block;
    struct clua_node *next, *previous; /* among the block's readers */
    unsigned char scalar[16];          /* as stored in memory */
    clua_snippet *snippet;

    uint64_t born;      /* how many computed nodes the context had made, this one included */
    uint32_t bulk;      /* an estimate of the computed nodes in its graph, never below its height */
    float folded;       /* an estimate of the share of memory that the folds in its graph will fill */
    uint32_t signature; /* a hash of the last four operations that led here */
    int asks;           /* how many plans have computed it */
    int slot;           /* where the last walk that came by put it, */
    uint64_t seen;      /* and which walk that was */

    clua_arrivals arrivals;
    clua_dependence dependence;

    int arity;
    struct clua_node *arguments[];
} clua_node;

/* LOAD, POINTER or TARGET. It retains the block. */
clua_node *clua_node_memory(clua_node_kind kind, clua_block *block, clua_dtype dtype,
                            const clua_layout *layout, clua_error *error);

clua_node *clua_node_position(clua_context *context, const clua_layout *layout, clua_error *error);
clua_node *clua_node_constant(clua_context *context, clua_scalar value, clua_dtype dtype, int64_t size,
                              clua_error *error);

/* ITEM or PREVIOUS. */
clua_node *clua_node_item(clua_context *context, clua_node_kind kind, int64_t size, clua_error *error);

clua_node *clua_node_state(clua_context *context, clua_dtype dtype, int64_t size, int number,
                           clua_error *error);

/* `dtype` is the result's. The arguments already have the dtypes that the operation's rule asks for. */
clua_node *clua_node_op(clua_op op, clua_dtype dtype, int64_t size, clua_node *const *arguments,
                        clua_error *error);

/* The node itself if it has that dtype. */
clua_node *clua_node_cast(clua_node *node, clua_dtype dtype, clua_error *error);

/* It retains the snippet. There is at least one argument. */
clua_node *clua_node_call(clua_snippet *snippet, clua_dtype dtype, int64_t size, clua_node *const *arguments,
                          int arity, clua_error *error);

/* A load if the source is one, and the source itself if the layout changes nothing. */
clua_node *clua_node_view(clua_node *source, const clua_layout *layout, clua_error *error);

/* The source is not empty. `around` is NULL unless the border is CLUA_BORDER_FILL. */
clua_node *clua_node_window(clua_node *source, clua_node *around, const clua_window *window,
                            clua_error *error);

/* The pieces have one dtype, and none is empty. */
clua_node *clua_node_join(clua_node *const *pieces, int count, clua_seam seam, clua_error *error);

/* The offsets are int64, and all within the source. */
clua_node *clua_node_gather(clua_node *source, clua_node *offsets, clua_error *error);

/* `items` is a call of a fold. With CLUA_ITEM the results are not finished. */
clua_node *clua_node_reduce(clua_node *items, clua_dtype dtype, const clua_folding *folding,
                            clua_error *error);

/* Along one axis. `sink` is NULL unless the dtype is CLUA_VOID. */
clua_node *clua_node_scan(clua_node *items, clua_node *sink, clua_dtype dtype, const clua_folding *folding,
                          clua_error *error);

/* The two have one float dtype, and are not empty. The sums of float16 are float32. */
clua_node *clua_node_product(clua_node *left, clua_node *right, const clua_product *product,
                             clua_error *error);

clua_node *clua_node_store(clua_node *const *pairs, int arity, clua_error *error);
clua_node *clua_node_kernel(const clua_skeleton *skeleton, clua_node *const *arguments, int arity,
                            clua_error *error);

/* It keeps `times` as its offset. */
clua_node *clua_node_loop(clua_node *const *arguments, int arity, int64_t times, clua_error *error);

static inline clua_node *clua_node_retain(clua_node *node) {
    node->references++;
    return node;
}

/* NULL is ignored. */
void clua_node_release(clua_node *node);
void clua_node_release_all(clua_node *const *nodes, int count);

/* Makes the node a load of a block that holds its elements in a row, or of what `load` reads. A computed node
 * lets go of its arguments. The second leaves `load` fit only to be released. */
void clua_node_settle(clua_node *node, clua_block *block);
void clua_node_become(clua_node *node, clua_node *load);

/* Makes a reader find its elements at the same places in another block. */
void clua_node_move(clua_node *reader, clua_block *block);

/* Makes a view of what has since been stored a load. */
void clua_view_shorten(clua_node *view);

static inline void clua_node_shorten(clua_node *node) {
    if (node->kind == CLUA_NODE_VIEW) clua_view_shorten(node);
}

/* The share of its context's memory that it fills if it accumulates, unless that is too small to count. */
float clua_node_folded_share(const clua_node *node);

/* Of a node that has one: a memory node, a position or a view. */
clua_layout clua_node_layout(const clua_node *node);

/* Whether two memory nodes stand for the same elements in the same order. */
bool clua_node_same_memory(const clua_node *a, const clua_node *b);

static inline bool clua_node_is_computed(const clua_node *node) {
    return node->kind >= CLUA_NODE_OP;
}

/* Whether it loads a block from its start, in order. */
static inline bool clua_node_is_whole_block(const clua_node *node) {
    return node->kind == CLUA_NODE_LOAD && !node->detail && node->offset == 0;
}

static inline bool clua_node_is_fold(const clua_node *node) {
    return node->kind == CLUA_NODE_REDUCE || node->kind == CLUA_NODE_SCAN;
}

/* Whether it may go through far more elements than it gives, and so is worth keeping once it is stored. */
static inline bool clua_node_accumulates(const clua_node *node) {
    return clua_node_is_fold(node) || node->kind == CLUA_NODE_PRODUCT;
}

static inline size_t clua_node_element_size(const clua_node *node) {
    return node->dtype == CLUA_ITEM && node->snippet ? node->snippet->item_size
                                                     : clua_dtypes[node->dtype].size;
}

static inline size_t clua_node_bytes(const clua_node *node) {
    return (size_t)node->size * clua_node_element_size(node);
}

#endif
