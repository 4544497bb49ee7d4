/* Arrays and single values, between the Lua stack and the core. */
#ifndef CLUA_ARRAY_H
#define CLUA_ARRAY_H

#include "graph/array.h"
#include "graph/scalar.h"
#include "object.h"

/* Its objects are clua_array values. */
extern const clua_class clua_array_class;

/* Pushes an array that owns nothing yet, for a core call to fill, and paces the collector for `context`. */
clua_array *clua_push_array(lua_State *L, clua_context *context);

/* Pushes a view of the array's memory. */
clua_array *clua_push_view(lua_State *L, const clua_array *array, clua_dtype dtype,
                           const clua_layout *layout);

/* Borrowed from the stack. The first gives NULL for another type. */
clua_array *clua_test_array(lua_State *L, int index);
clua_array *clua_check_array(lua_State *L, int index);

/* An array as it is. A number or a nested table is replaced on the stack by an array in `context` (NULL for
 * the current one) of `dtype` (CLUA_DTYPES for what its values make by themselves). */
clua_array *clua_coerce_array(lua_State *L, int index, clua_context *context, clua_dtype dtype);

/* The dtype that a Lua value of that kind makes by itself, under the setting `float`. */
clua_dtype clua_default_dtype(lua_State *L, clua_kind kind);

/* The dtype that a nested table's values make by themselves. */
clua_dtype clua_table_dtype(lua_State *L, int index);

/* False unless the value is a boolean, a number or a complex value. */
bool clua_test_scalar(lua_State *L, int index, clua_scalar *value);

void clua_push_scalar(lua_State *L, clua_scalar value);

/* Waits for the one element of an array, and pushes it. */
void clua_push_element(lua_State *L, const clua_array *array);

/* A write in place copies what pending readers need of it. Before a large one, it is cheaper to let the
 * collector remove the dead ones. */
void clua_thin_out_readers(lua_State *L, const clua_storage *storage, size_t written);

/* Broadcasts and casts the array, number or nested table at `index` into `target`. */
void clua_assign_value(lua_State *L, const clua_array *target, int index);

/* While the module opens: adds methods to arrays, and with `as_functions` to the module too. */
void clua_array_publish(lua_State *L, const clua_function *functions, bool as_functions);

/* The metamethods that other files hold. An operator's tag is its clua_op. */
int clua_array_operator(lua_State *L);
int clua_array_index(lua_State *L);
int clua_array_newindex(lua_State *L);
int clua_array_pairs(lua_State *L);

#endif
