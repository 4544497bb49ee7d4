/* Device memory: counted blocks, recycled through the context's pool. */
#ifndef CLUA_RUNTIME_POOL_H
#define CLUA_RUNTIME_POOL_H

#include "runtime/queue.h"

/* A block does not keep its context alive: whoever holds one holds the context too, and releases the block
 * first. */
typedef struct clua_block {
    size_t references;
    clua_context *context;
    cl_mem memory; /* NULL in a placeholder (task.h) */
    size_t size;   /* at least what was asked for */
    clua_last_use last_use;
    uint64_t recorder; /* the serial of a placeholder's, */
    int placeholder;   /* and its number there */

    /* These are the graph's. */
    struct clua_node *readers; /* the nodes that read it */
    uint64_t reader_checks;    /* how many of them writes have looked at */
    bool owned;                /* by a storage, and not only pinned by readers */
    uint64_t born;             /* the context's clock when it was given out */
    uint64_t seen;             /* the last walk that counted it */
} clua_block;

/* A block of undefined content, with one reference. Its size is a multiple of 16 bytes, and never 0. */
clua_block *clua_block_allocate(clua_context *context, size_t size, clua_error *error);

/* The size of the block that this gives for so many bytes. */
size_t clua_block_size_for(size_t size);

/* A block in page-locked host memory. It is counted, but not pooled. */
clua_block *clua_block_allocate_pinned(clua_context *context, size_t size, clua_error *error);

/* A block around a host's own buffer, which it retains; it is neither counted nor pooled. */
clua_block *clua_block_adopt(clua_context *context, cl_mem memory, clua_error *error);

clua_block *clua_block_retain(clua_block *block);

/* NULL is ignored. Commands in flight may still be using the block: its next user is ordered after them. */
void clua_block_release(clua_block *block);

/* Whether there is room for a block of that size. */
bool clua_pool_check_size(const clua_context *context, size_t size, clua_error *error);

/* Counts memory that is not a block, such as an image, if the limit has room for it. */
bool clua_pool_charge(clua_context *context, size_t size, clua_error *error);
void clua_pool_refund(clua_context *context, size_t size);

/* A refund for memory that has gone back to the driver, and that commands in flight may still be holding. */
void clua_pool_discard(clua_context *context, size_t size);

/* For the context, which owns the pool. */
clua_pool *clua_pool_create(clua_error *error);

/* Gives pooled memory back to the driver, and waits for the commands that still use it. */
void clua_pool_trim(clua_context *context);

#endif
