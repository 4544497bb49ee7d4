/* The array userdata and its fields. The files of core/ add its methods and operators. */
#ifndef CLUA_ARRAY_H
#define CLUA_ARRAY_H

#include "graph/array.h"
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

/* While the module opens: adds each function to the module, and to arrays as a method. */
void clua_array_publish(lua_State *L, const clua_function *functions);

#endif
