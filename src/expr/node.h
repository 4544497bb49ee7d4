/* The expression graph. Nodes are counted, and a node's value never changes, though its form may: once
 * computed, it becomes a load of the result.
 *
 * Each constructor gives one reference, or NULL with the error set. It takes over the references to its
 * arguments, and fails if one of them is NULL, so that constructors nest. */
#ifndef CLUA_EXPR_NODE_H
#define CLUA_EXPR_NODE_H

#include "array/layout.h"
#include "array/scalar.h"
#include "expr/op.h"
#include "expr/snippet.h"
#include "runtime/pool.h"

enum { CLUA_MAX_ARGUMENTS = 66 }; /* 64 operands, and the two items that a scan's sink gets */

typedef enum {
    CLUA_NODE_LOAD,     /* the elements of a view */
    CLUA_NODE_POINTER,  /* the address of a contiguous view, for a snippet to read */
    CLUA_NODE_TARGET,   /* the same, to write; such a node lasts for one launch */
    CLUA_NODE_INDEX,    /* the offsets of a layout's elements */
    CLUA_NODE_SCALAR,   /* a kernel argument */
    CLUA_NODE_ITEM,     /* a scan's inclusive result, */
    CLUA_NODE_PREVIOUS, /* and its exclusive one */
    CLUA_NODE_OP,
    CLUA_NODE_CALL,
} clua_node_kind;

/* How much a graph holds. As kept on a node it is an upper bound, which counts shared parts twice. */
typedef struct {
    uint64_t nodes, operations, cost;
    uint64_t inputs; /* distinct views and index layouts */
    uint64_t pinned; /* bytes in the blocks that they read */
} clua_bulk;

/* Like a block, a node does not keep its context alive. */
typedef struct clua_node {
    size_t references;
    clua_context *context;
    clua_node_kind kind;
    clua_dtype dtype;
    clua_layout layout; /* a computed node has only a shape, to which its arguments broadcast */

    clua_block *block;
    struct clua_node *next, *previous; /* among the block's readers */
    unsigned char scalar[16];          /* as stored in memory */
    clua_op op;
    clua_snippet *snippet;
    const char *function; /* within the snippet */

    clua_bulk bulk;
    uint64_t born;      /* the context's clock */
    uint32_t signature; /* a hash of the last four operations that led here */
    int asks;           /* how many kernels have computed it */
    uint64_t seen;      /* the last walk that came by, */
    int slot;           /* and where that walk put it */

    int arity;
    struct clua_node *arguments[];
} clua_node;

/* LOAD, POINTER or TARGET. It retains the block. */
clua_node *clua_node_memory(clua_node_kind kind, clua_block *block, clua_dtype dtype,
                            const clua_layout *layout, clua_error *error);

clua_node *clua_node_index(clua_context *context, const clua_layout *layout, clua_error *error);
clua_node *clua_node_scalar(clua_context *context, clua_scalar value, clua_dtype dtype, clua_error *error);

/* ITEM or PREVIOUS. */
clua_node *clua_node_item(clua_context *context, clua_node_kind kind, clua_error *error);

/* `dtype` is the result's. The arguments already have the dtypes that the operation's rule asks for. */
clua_node *clua_node_op(clua_op op, clua_dtype dtype, const clua_shape *shape, clua_node *const *arguments,
                        clua_error *error);

/* The node itself if it has that dtype. */
clua_node *clua_node_cast(clua_node *node, clua_dtype dtype, clua_error *error);

/* It retains the snippet, and borrows `function` for as long. There is at least one argument. */
clua_node *clua_node_call(clua_snippet *snippet, const char *function, clua_dtype dtype,
                          const clua_shape *shape, clua_node *const *arguments, int arity, clua_error *error);

clua_node *clua_node_retain(clua_node *node);

/* NULL is ignored. */
void clua_node_release(clua_node *node);
void clua_node_release_all(clua_node *const *nodes, int count);

/* Makes the node read its value from another place. A computed node lets go of its arguments. */
void clua_node_move(clua_node *node, clua_block *block, const clua_layout *layout);

/* Whether two leaves that read memory or count offsets give the same values. */
bool clua_node_same_input(const clua_node *a, const clua_node *b);

static inline bool clua_node_is_computed(const clua_node *node) {
    return node->kind >= CLUA_NODE_OP;
}

static inline bool clua_node_is_input(const clua_node *node) {
    return node->kind <= CLUA_NODE_INDEX;
}

/* Whether it has a value of its own at each position, which its layout locates. */
static inline bool clua_node_is_strided(const clua_node *node) {
    return node->kind == CLUA_NODE_LOAD || node->kind == CLUA_NODE_INDEX;
}

static inline size_t clua_node_bytes(const clua_node *node) {
    return (size_t)clua_shape_size(&node->layout.shape) * clua_dtypes[node->dtype].size;
}

#endif
