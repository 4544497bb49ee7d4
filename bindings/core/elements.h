/* An array's elements as Lua values, and as bytes in both directions. */
#ifndef CLUA_CORE_ELEMENTS_H
#define CLUA_CORE_ELEMENTS_H

#include "graph/array.h"

#include <lua.h>

/* Waits for the one element of an array, and pushes it. */
void clua_push_element(lua_State *L, const clua_array *array);

#endif
