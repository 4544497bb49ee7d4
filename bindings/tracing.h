/* What cl.compile and cl.grad change in the C functions while they run a user's function. */
#ifndef CLUA_TRACING_H
#define CLUA_TRACING_H

#include <lua.h>
#include <stdbool.h>

/* Whether an element is to be an array that stands for a number, and a table of arrays an expression. */
bool clua_is_tracing(lua_State *L);

/* Calls that function of lua/clua/functions/tracing.lua with the top `count` values, and leaves its result.
 */
void clua_tracing_call(lua_State *L, const char *function, int count);

#endif
