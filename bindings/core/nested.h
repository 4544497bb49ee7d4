/* Arrays from Lua numbers and nested tables, whose entries may be arrays too. */
#ifndef CLUA_CORE_NESTED_H
#define CLUA_CORE_NESTED_H

#include "graph/array.h"

#include <lua.h>

/* An array as it is. A number or a nested table is replaced on the stack by an array in `context` (NULL for
 * the current one) of `dtype` (CLUA_DTYPES for what its values make by themselves). */
clua_array *clua_coerce_array(lua_State *L, int index, clua_context *context, clua_dtype dtype);

/* The dtype that a Lua value of that kind makes by itself, under the setting `float`. */
clua_dtype clua_default_dtype(lua_State *L, clua_kind kind);

/* The dtype that a nested table's values make by themselves. */
clua_dtype clua_table_dtype(lua_State *L, int index);

#endif
