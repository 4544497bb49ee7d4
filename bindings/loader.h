/* The embedded Lua code. It has an environment of its own, so that it needs no `package`, `io` or `os`, and
 * neither sees nor sets the script's globals. */
#ifndef CLUA_LOADER_H
#define CLUA_LOADER_H

#include <lua.h>
#include <stdbool.h>

/* Pushes one of lua/clua/'s modules, such as "clua.array.format", and loads it if this is its first use. */
void clua_require(lua_State *L, const char *name);

/* Calls a function of such a module with every value on the stack, and returns how many results it left. */
int clua_delegate(lua_State *L, const char *module, const char *function);

/* The last step of opening: runs lua/clua/init.lua. */
void clua_finish_opening(lua_State *L);

/* Whether that has been done in this state. */
bool clua_is_open(lua_State *L);

#endif
