/* Arrays and single values, between the Lua stack and the core. */
#ifndef CLUA_ARRAY_H
#define CLUA_ARRAY_H

#include "array/array.h"
#include "array/scalar.h"
#include "object.h"

/* Its objects are clua_array values. */
extern const clua_class clua_array_class;

/* Pushes an array that owns nothing yet, for a core call to fill, and paces the collector for `context`. */
clua_array *clua_push_array(lua_State *L, clua_context *context);

/* Borrowed from the stack. The first gives NULL for another type. */
clua_array *clua_test_array(lua_State *L, int index);
clua_array *clua_check_array(lua_State *L, int index);

/* An array as it is. A number or a nested table is replaced on the stack by an array in `context` (NULL for
 * the current one) of `dtype` (CLUA_DTYPES for what its values make by themselves). */
clua_array *clua_coerce_array(lua_State *L, int index, clua_context *context, clua_dtype dtype);

/* False unless the value is a boolean, a number or a complex value. */
bool clua_test_scalar(lua_State *L, int index, clua_scalar *value);

void clua_push_scalar(lua_State *L, clua_scalar value);

#endif
