/* Contexts in Lua, and the state that one Lua state keeps: its settings and its current context. */
#ifndef CLUA_CONTEXT_H
#define CLUA_CONTEXT_H

#include "object.h"
#include "runtime/context.h"

/* The contexts that these three return are borrowed from a Lua object. */
clua_context *clua_check_context(lua_State *L, int index);

/* Starts the driver if this is its first use. */
clua_context *clua_current_context(lua_State *L);

/* The same, or NULL if that would start the driver. */
clua_context *clua_current_context_if_any(lua_State *L);

/* The option `context`, else the current one. */
clua_context *clua_option_context(lua_State *L, int options);

/* The state's settings, for a new context. This reads the environment if it is their first use. */
const clua_settings *clua_current_settings(lua_State *L);

/* Every context made from now on reports to the profile, which outlives the state. */
void clua_use_profile(lua_State *L, struct clua_profile *profile);

/* Gives the recorder, or NULL, to every context of the state, and to those made until the next call. */
void clua_use_recorder(lua_State *L, struct clua_recorder *recorder);

/* Makes it the current context. */
void clua_use_context(lua_State *L, clua_context *context);

/* The same for the context around a host's queue, which is made if the state has none. */
void clua_use_host_queue(lua_State *L, cl_command_queue queue);

/* Sets a `memory_limit` that scripts cannot raise; 0 lifts it. */
void clua_cap_memory(lua_State *L, uint64_t bytes);

/* Pushes an object that owns nothing yet, to receive a new context's reference. Follow it with
 * `clua_context_enroll`, while the object is on the top of the stack, which makes it that context's Lua
 * object and subjects the context to `cl.configure`. */
clua_context **clua_push_empty_context(lua_State *L);
void clua_context_enroll(lua_State *L);

/* Pushes the context's Lua object: always the same one while it lives, so that `==` compares contexts. */
void clua_push_context(lua_State *L, clua_context *context);

/* Raises in a child that was forked after the driver started. Call it before using OpenCL directly. */
void clua_refuse_fork(lua_State *L);

/* Raises unless the OpenCL function `call` succeeded. */
void clua_check_status(lua_State *L, cl_int status, const char *call);

/* Raises what a kernel has reported, if anything. Call it whenever device data reaches the host. */
void clua_raise_faults(lua_State *L, clua_context *context);

/* Tells Lua's collector what device memory costs. Call it before making anything that may take some: it
 * does nothing until the context has allocated enough, and then runs a step or a full collection. */
void clua_pace_collector(lua_State *L, clua_context *context);

#endif
