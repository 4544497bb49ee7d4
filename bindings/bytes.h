/* Device memory as a Lua string. */
#ifndef CLUA_BYTES_H
#define CLUA_BYTES_H

#include "function.h"
#include "runtime/command.h"

/* Waits, and pushes a range of the block without a second copy. `order` asks for no event.
 * Checking for faults is left to the caller. */
void clua_push_bytes(lua_State *L, clua_block *block, size_t offset, size_t size, clua_order order);

#endif
