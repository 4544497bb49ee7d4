/* Contexts in Lua, and the choice of the current one. */
#ifndef CLUA_CONTEXT_H
#define CLUA_CONTEXT_H

#include "object.h"
#include "runtime/context.h"

extern const clua_class clua_context_class;

/* The contexts that these three return are borrowed from a Lua object. */
clua_context *clua_check_context(lua_State *L, int index);

/* Starts the driver if this is its first use. */
clua_context *clua_current_context(lua_State *L);

/* The option `context`, else the current one. */
clua_context *clua_option_context(lua_State *L, int options);

/* Makes the context around a host's queue the current one. It is created if the state has none. */
void clua_use_host_queue(lua_State *L, cl_command_queue queue);

/* Pushes the context's Lua object: always the same one while it lives, so that `==` compares contexts. */
void clua_push_context(lua_State *L, clua_context *context);

#endif
