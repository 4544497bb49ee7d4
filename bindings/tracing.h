/* What cl.compile and cl.grad change in the C functions while they run a user's function. */
#ifndef CLUA_TRACING_H
#define CLUA_TRACING_H

#include <lua.h>
#include <stdbool.h>

/* Whether an element is to be an array that stands for a number, and a table of arrays an expression. */
bool clua_is_tracing(lua_State *L);

/* Whether the value is such an array. */
bool clua_is_traced_number(lua_State *L, int index);

/* Calls that function of lua/clua/functions/tracing.lua with the top `count` values, and leaves its result.
 */
void clua_tracing_call(lua_State *L, const char *function, int count);

/* Pushes the function that is to run in place of the C function whose name is at `name`, if there is one. */
bool clua_push_interceptor(lua_State *L, int name);

/* If a function is being recorded, keeps the object at `index` alive as long as the recording. */
void clua_keep_for_recording(lua_State *L, int index);

#endif
