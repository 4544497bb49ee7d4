/* Making, copying, assigning and evaluating arrays. */
#ifndef CLUA_CORE_ARRAYS_H
#define CLUA_CORE_ARRAYS_H

#include "graph/array.h"

#include <lua.h>

/* Broadcasts and casts the array, number or nested table at `index` into `target`. */
void clua_assign_value(lua_State *L, const clua_array *target, int index);

#endif
