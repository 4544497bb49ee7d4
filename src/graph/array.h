/* An array is a view of a storage, which holds device memory or the expression that will fill it. */
#ifndef CLUA_GRAPH_ARRAY_H
#define CLUA_GRAPH_ARRAY_H

#include "graph/node.h"

#define CLUA_DIFFERENT_CONTEXTS "the arrays are in different contexts: move one with a:to(context)"

/* It has a block or a pending node, never both. Storages may share a node but never a block, and a storage's
 * block changes when it is overwritten, so look it up again after every write. */
typedef struct {
    size_t references;
    clua_context *context;
    size_t size; /* in bytes */
    clua_block *block;
    clua_node *pending;
    clua_link waiting;    /* among the context's pending storages */
    uint64_t recorder;    /* the serial of the last that it has been a part of, */
    uint64_t uploaded_in; /* and of the one during which it was uploaded */
    uint64_t loop_step;   /* its context's, when it was made */
    int port;             /* which of that recording's it is, from 1, or 0 */
    uint64_t serial;      /* 0 until something needs to tell it apart */
    uint64_t writes;      /* how many have begun */
    bool is_old;          /* it was pending at an earlier full collection */
    size_t bytes_taken;   /* by computing parts of it */
    bool fixed;           /* its block is never exchanged, as pinned memory needs */
    bool shared;          /* fixed, and a host may write to it unseen: expressions over it run at once */
} clua_storage;

/* Each takes the reference, and lets go of what the storage held. */
void clua_storage_defer(clua_storage *storage, clua_node *node);
void clua_storage_fill(clua_storage *storage, clua_block *block);

/* If its node has been stored, in a block that no other storage has, takes that block. */
void clua_storage_settle(clua_storage *storage);

/* A value that owns one reference to its storage. {0} owns nothing. A function with a `result` fills it only
 * on success, and the caller releases it. */
typedef struct {
    clua_storage *storage;
    clua_dtype dtype;
    clua_layout layout;
    bool read_only;
    bool is_number; /* it has no axes, and stands for a Lua number that is not known yet */
} clua_array;

/* Refuses a bad shape, and doubles on a device without them. */
bool clua_array_check(const clua_context *context, clua_dtype dtype, const clua_shape *shape,
                      clua_error *error);

/* A row-major array over a block that no storage has yet, which it retains. With NULL, the caller goes on
 * to `clua_storage_defer`. */
bool clua_array_create(clua_context *context, clua_block *block, clua_dtype dtype, const clua_shape *shape,
                       clua_array *result, clua_error *error);

/* A row-major array of undefined content. */
bool clua_array_empty(clua_context *context, clua_dtype dtype, const clua_shape *shape, clua_array *result,
                      clua_error *error);

/* The same, filled from host memory. */
bool clua_array_upload(clua_context *context, clua_dtype dtype, const clua_shape *shape, const void *elements,
                       clua_array *result, clua_error *error);

/* Ends a function that has a `result`: moves the array there if `ok`, else releases it. Returns `ok`. */
bool clua_array_deliver(bool ok, clua_array *array, clua_array *result);

/* Another reference to the same view, whose layout the caller may then narrow. */
clua_array clua_array_share(const clua_array *array);

/* Any view of the same storage; refused if it reaches outside. */
bool clua_array_restride(const clua_array *array, clua_dtype dtype, const clua_layout *layout,
                         clua_array *result, clua_error *error);

/* Leaves {0}, so it can run twice. */
void clua_array_release(clua_array *array);

static inline clua_context *clua_array_context(const clua_array *array) {
    return array->storage->context;
}

static inline size_t clua_array_bytes(const clua_array *array) {
    return (size_t)clua_shape_size(&array->layout.shape) * clua_dtypes[array->dtype].size;
}

/* Where the first element lies in the block. */
static inline size_t clua_array_byte_offset(const clua_array *array) {
    return (size_t)array->layout.offset * clua_dtypes[array->dtype].size;
}

#endif
