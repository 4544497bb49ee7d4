/* Pacing Lua's collector by the device memory that it cannot see. */
#ifndef CLUA_COLLECTOR_H
#define CLUA_COLLECTOR_H

#include "graph/array.h"

#include <lua.h>

/* Tells Lua's collector what device memory costs. Call it before making anything that may take some: it
 * does nothing until the context has allocated enough, and then runs a step or a full collection. */
void clua_pace_collector(lua_State *L, clua_context *context);

/* A write in place copies what pending readers need of it. Before a large one, it is cheaper to let the
 * collector remove the dead ones. */
void clua_thin_out_readers(lua_State *L, const clua_storage *storage, size_t written);

#endif
