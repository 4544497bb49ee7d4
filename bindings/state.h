/* What clua keeps for one Lua state, and how a failure of the core becomes an error there. */
#ifndef CLUA_STATE_H
#define CLUA_STATE_H

#include "function.h"
#include "runtime/context.h"

typedef struct {
    clua_settings settings; /* read them through `clua_current_settings` */
    bool settings_loaded;
    clua_context *current; /* NULL until the first use of a device */
    clua_link contexts;    /* with those that only arrays still hold */
    uint64_t memory_cap;   /* the host's, or 0 */
    struct clua_recorder *recorder;
    size_t local_rank; /* among the MPI ranks on this machine */
} clua_state;

clua_state *clua_state_of(lua_State *L);

/* The context after that one, or with NULL the first. NULL after the last. */
clua_context *clua_state_next(const clua_state *self, const clua_context *context);

/* Gives the settings to the state and to each of its contexts. */
void clua_state_configure(clua_state *self, clua_settings settings);

/* The state's settings, for a new context. This reads the environment if it is their first use. */
const clua_settings *clua_current_settings(lua_State *L);

/* Every context made from now on reports to the profile, which outlives the state. */
void clua_use_profile(lua_State *L, struct clua_profile *profile);

/* Gives the recorder, or NULL, to every context of the state, and to those made until the next call. */
void clua_use_recorder(lua_State *L, struct clua_recorder *recorder);

/* Sets a `memory_limit` that scripts cannot raise; 0 lifts it. */
void clua_cap_memory(lua_State *L, uint64_t bytes);

/* What to do when a core call fails. The first time it lacks memory, this collects garbage and returns, for
 * the call to be repeated; otherwise it raises.
 *
 *     clua_error error = {0};
 *     while (!clua_array_evaluate(array, &error)) clua_recover(L, &error);
 */
void clua_recover(lua_State *L, clua_error *error);

/* Raises in a child that was forked after the driver started. Call it before using OpenCL directly. */
void clua_refuse_fork(lua_State *L);

/* Raises unless the OpenCL function `call` succeeded. */
void clua_check_status(lua_State *L, cl_int status, const char *call);

/* Raises what a kernel has reported, if anything. Call it whenever device data reaches the host. */
void clua_raise_faults(lua_State *L, clua_context *context);

#endif
