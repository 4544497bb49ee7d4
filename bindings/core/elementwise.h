/* Operators and elementwise functions. */
#ifndef CLUA_CORE_ELEMENTWISE_H
#define CLUA_CORE_ELEMENTWISE_H

#include <lua.h>

/* The one C function for them all. Its tag is the clua_op. */
int clua_array_operator(lua_State *L);

#endif
