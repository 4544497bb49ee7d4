/* Large transfers between ordinary host memory and a device with memory of its own. They pass through two
 * pinned chunks, so that the host copies one while the bus carries the other. */
#ifndef CLUA_RUNTIME_STAGING_H
#define CLUA_RUNTIME_STAGING_H

#include "runtime/command.h"

/* Whether a transfer of this size should be staged. The first time, it makes the chunks; if that fails, the
 * answer is no. */
bool clua_staging_suits(clua_context *context, size_t size);

/* Makes one plain transfer. */
typedef bool clua_mover(clua_block *block, size_t offset, size_t size, void *bytes, clua_order order,
                        clua_error *error);

/* These return once the host's memory is free for other use. `order` asks for no event. */
bool clua_staging_send(clua_mover *upload, clua_block *block, size_t offset, size_t size, const void *bytes,
                       clua_order order, clua_error *error);
bool clua_staging_fetch(clua_mover *download, clua_block *block, size_t offset, size_t size, void *bytes,
                        clua_order order, clua_error *error);

#endif
