#include "state.h"

#include "argument.h"
#include "exec/fault.h"
#include "exec/unpin.h"
#include "module.h"
#include "notice.h"
#include "object.h"
#include "runtime/context_lifetime.h"
#include "runtime/pool.h"
#include "runtime/process.h"

static const char state_key;

static void release_state(void *object) {
    clua_state *self = object;
    clua_context_release(self->current);
    for (clua_link *link; (link = clua_list_first(&self->contexts));) clua_list_remove(link);
}

static const clua_class state_class = {
    .name = "module", .size = sizeof(clua_state), .release = release_state};

clua_state *clua_state_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &state_key);
    clua_state *self = clua_object_check(L, -1, &state_class);
    lua_pop(L, 1);
    return self;
}

clua_context *clua_state_next(const clua_state *self, const clua_context *context) {
    clua_link *link =
        context ? clua_list_next(&self->contexts, &context->peers) : clua_list_first(&self->contexts);
    return link ? CLUA_MEMBER_OF(link, clua_context, peers) : NULL;
}

const clua_settings *clua_current_settings(lua_State *L) {
    clua_state *self = clua_state_of(L);
    clua_error error;
    if (!self->settings_loaded && !clua_settings_load(&self->settings, &error))
        clua_raise(L, "%s", error.message);
    self->settings.on_build = clua_notice_build;
    self->settings_loaded = true;
    return &self->settings;
}

void clua_use_profile(lua_State *L, struct clua_profile *profile) {
    clua_current_settings(L);
    clua_state_of(L)->settings.profile = profile;
}

void clua_use_recorder(lua_State *L, struct clua_recorder *recorder) {
    clua_state *self = clua_state_of(L);
    self->recorder = recorder;
    for (clua_context *context = NULL; (context = clua_state_next(self, context));)
        context->recorder = recorder;
}

void clua_state_configure(clua_state *self, clua_settings settings) {
    self->settings = settings;
    for (clua_context *context = NULL; (context = clua_state_next(self, context));) {
        context->settings = settings;
        if (context->stats.live_bytes + context->stats.pooled_bytes > clua_context_memory_limit(context))
            clua_pool_trim(context);
    }
}

void clua_cap_memory(lua_State *L, uint64_t bytes) {
    clua_state *self = clua_state_of(L);
    clua_settings settings = *clua_current_settings(L);
    settings.memory_limit = self->memory_cap = bytes;
    clua_state_configure(self, settings);
}

void clua_refuse_fork(lua_State *L) {
    clua_error error;
    if (!clua_process_check(&error)) clua_raise(L, "%s", error.message);
}

void clua_check_status(lua_State *L, cl_int status, const char *call) {
    clua_error error;
    if (!clua_status_check(status, call, &error)) clua_raise(L, "%s", error.message);
}

void clua_recover(lua_State *L, clua_error *error) {
    if (!error->out_of_memory || error->retried) clua_raise(L, "%s", error->message);
    error->retried = true;
    if (lua_gc(L, LUA_GCCOLLECT) != 0) return;
    const clua_state *self = clua_state_of(L);
    for (clua_context *context = NULL; (context = clua_state_next(self, context));) clua_unpin(context, true);
}

void clua_raise_faults(lua_State *L, clua_context *context) {
    clua_error error = {0};
    while (!clua_fault_check(context, &error)) clua_recover(L, &error);
}

/* core.set_local_rank(rank) */
static int set_local_rank(lua_State *L) {
    clua_state_of(L)->local_rank = clua_check_count(L, 1, "the rank");
    return 0;
}

void clua_open_state(lua_State *L) {
    static const clua_function private[] = {{"set_local_rank", set_local_rank, 1, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
    clua_class_register(L, &state_class);
    clua_object_push(L, &state_class);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &state_key);
}
