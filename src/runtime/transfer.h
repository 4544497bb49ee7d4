/* Moving bytes to, from and between blocks. Offsets and sizes are in bytes, and a size of 0 is allowed. */
#ifndef CLUA_RUNTIME_TRANSFER_H
#define CLUA_RUNTIME_TRANSFER_H

#include "runtime/command.h"

/* These two use the default queue, and return once the host's memory is free for other use. */
bool clua_block_write(clua_block *block, size_t offset, size_t size, const void *bytes, clua_error *error);
bool clua_block_read(clua_block *block, size_t offset, size_t size, void *bytes, clua_error *error);

/* These two go where `order` says. If it asks for an event they return at once, and the host's memory must
 * stay until that event. */
bool clua_block_send(clua_block *block, size_t offset, size_t size, const void *bytes, clua_order order,
                     clua_error *error);
bool clua_block_fetch(clua_block *block, size_t offset, size_t size, void *bytes, clua_order order,
                      clua_error *error);

/* Repeats a pattern of any size, of which `size` is a multiple. */
bool clua_block_fill(clua_block *block, size_t offset, size_t size, const void *pattern, size_t pattern_size,
                     clua_order order, clua_error *error);

/* Within one context; the ranges do not overlap. Counts as `copied_bytes`. */
bool clua_block_copy(clua_block *to, size_t to_offset, clua_block *from, size_t from_offset, size_t size,
                     clua_order order, clua_error *error);

/* A new block with the first `size` bytes of that one, or NULL. */
clua_block *clua_block_duplicate(clua_block *from, size_t size, clua_error *error);

/* A copy whose ranges may overlap. */
bool clua_block_move(clua_block *to, size_t to_offset, clua_block *from, size_t from_offset, size_t size,
                     clua_order order, clua_error *error);

/* Zeroes the first `size` bytes, on the default queue. */
bool clua_block_clear(clua_block *block, size_t size, clua_error *error);

#endif
