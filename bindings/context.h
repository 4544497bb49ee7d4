/* Contexts in Lua, and the state that one Lua state keeps: its settings and its current context. */
#ifndef CLUA_CONTEXT_H
#define CLUA_CONTEXT_H

#include "object.h"
#include "runtime/context.h"

/* The contexts that these three return are borrowed from a Lua object. */
clua_context *clua_check_context(lua_State *L, int index);

/* Starts the driver if this is its first use. */
clua_context *clua_current_context(lua_State *L);

/* The option `context`, else the current one. */
clua_context *clua_option_context(lua_State *L, int options);

/* Pushes the context's Lua object: always the same one while it lives, so that `==` compares contexts. */
void clua_push_context(lua_State *L, clua_context *context);

/* Tells Lua's collector what device memory costs. Call it before making anything that may take some: it
 * does nothing until the context has allocated enough, and then runs a step or a full collection. */
void clua_pace_collector(lua_State *L, clua_context *context);

#endif
