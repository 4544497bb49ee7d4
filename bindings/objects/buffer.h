/* Buffers in Lua. A buffer is an evaluated, contiguous array of bytes, at any offset in its storage. */
#ifndef CLUA_BUFFER_H
#define CLUA_BUFFER_H

#include "objects/array.h"
#include "runtime/image.h"

/* Borrowed from the stack; NULL for another type. */
clua_array *clua_test_buffer(lua_State *L, int index);

/* The option `access`. */
clua_permission clua_option_access(lua_State *L, int options);

#endif
