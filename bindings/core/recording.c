#include "core/recording.h"

#include "collector.h"
#include "exec/recording.h"
#include "hook.h"
#include "module.h"
#include "objects/array.h"
#include "runtime/profile.h"
#include "state.h"

enum { FEW_ARRAYS = 16 };

/* In the registry: the table of what the recording in progress keeps alive, which is also its user value. */
static const char kept_key;

static void release(void *recording) {
    clua_recording_free(recording);
}

static const clua_class recording_class = {
    .name = "recording", .size = sizeof(clua_recording), .user_values = 1, .release = release};

void clua_keep_for_recording(lua_State *L, int index) {
    index = lua_absindex(L, index);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &kept_key) == LUA_TTABLE) {
        lua_pushvalue(L, index);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    lua_pop(L, 1);
}

/* Room for that many pointers, in `few` or in a userdata that it pushes. */
static clua_array **room_for(lua_State *L, int count, clua_array **few) {
    return count > FEW_ARRAYS ? (clua_array **)lua_newuserdatauv(L, (size_t)count * sizeof(clua_array *), 0)
                              : few;
}

/* The list keeps its arrays alive. */
static const clua_array *const *check_list(lua_State *L, int list, clua_array **few) {
    int count = (int)lua_rawlen(L, list);
    clua_array **arrays = room_for(L, count, few);
    for (int k = 0; k < count; k++) {
        lua_rawgeti(L, list, k + 1);
        arrays[k] = clua_check_array(L, -1);
        lua_pop(L, 1);
    }
    return (const clua_array *const *)arrays;
}

/* core.recording() */
static int create(lua_State *L) {
    *(clua_recording *)clua_object_push(L, &recording_class) = clua_recording_begin();
    lua_newtable(L);
    lua_setiuservalue(L, -2, 1);
    return 1;
}

/* core.start_recording(recording, arguments) */
static int start(lua_State *L) {
    clua_recording *self = clua_object_check(L, 1, &recording_class);
    clua_array *few[FEW_ARRAYS];
    const clua_array *const *arguments = check_list(L, 2, few);
    clua_profile_add_recording(clua_current_settings(L)->profile);
    lua_getiuservalue(L, 1, 1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &kept_key);
    clua_use_recorder(L, &self->recorder);
    lua_newtable(L);
    for (size_t k = 0; k < lua_rawlen(L, 2); k++) {
        clua_array *proxy = clua_push_array(L, clua_array_context(arguments[k]));
        clua_error error = {0};
        while (!clua_recording_take(self, arguments[k], proxy, &error)) clua_recover(L, &error);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return 1;
}

/* core.finish_recording(recording, results) */
static int finish(lua_State *L) {
    clua_recording *self = clua_object_check(L, 1, &recording_class);
    clua_array *few[FEW_ARRAYS];
    const clua_array *const *results = check_list(L, 2, few);
    clua_error error = {0};
    while (!clua_recording_finish(self, results, (int)lua_rawlen(L, 2), &error)) clua_recover(L, &error);
    return 0;
}

/* core.pause_recording(recording, pauses) */
static int pause_or_resume(lua_State *L) {
    clua_recording *self = clua_object_check(L, 1, &recording_class);
    clua_use_recorder(L, lua_toboolean(L, 2) ? NULL : &self->recorder);
    clua_recording_exchange(self);
    return 0;
}

/* core.stop_recording(recording) */
static int stop(lua_State *L) {
    clua_use_recorder(L, NULL);
    clua_recording_stop(clua_object_check(L, 1, &recording_class));
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &kept_key);
    return 0;
}

/* Dead temporaries that still read what is about to be overwritten would cost a copy of it. */
static void thin_out_readers(lua_State *L, const clua_recording *self, const clua_array *const *arguments) {
    for (int k = 0; k < self->port_count; k++) {
        const clua_port *port = &clua_recording_ports(self)[k];
        const clua_storage *storage = k < self->argument_count ? arguments[k]->storage : port->storage;
        if (storage && clua_recorder_placeholders(&self->recorder)[port->first].is_written)
            clua_thin_out_readers(L, storage, storage->size);
    }
}

static bool try_replay(lua_State *L, clua_recording *self, const clua_array *const *arguments,
                       clua_array *const *results, clua_error *error) {
    clua_hook_watch watch;
    clua_hook_watch_begin(L, &watch);
    return clua_hook_watch_end(L, clua_recording_replay(self, arguments, results, error));
}

/* core.replay(recording, arguments) */
static int replay(lua_State *L) {
    clua_recording *self = clua_object_check(L, 1, &recording_class);
    clua_array *few[FEW_ARRAYS], *few_results[FEW_ARRAYS],
        **results = room_for(L, self->outcome_count, few_results);
    const clua_array *const *arguments = check_list(L, 2, few);
    for (int k = 0; k < self->argument_count; k++) {
        if (!clua_recording_misjudges(self, arguments, k)) continue;
        lua_pushnil(L);
        lua_pushinteger(L, k + 1);
        return 2;
    }
    if (self->port_count) clua_pace_collector(L, clua_recorder_placeholders(&self->recorder)->context);
    thin_out_readers(L, self, arguments);
    lua_createtable(L, self->outcome_count, 0);
    for (int k = 0; k < self->outcome_count; k++) {
        results[k] = clua_object_push(L, &clua_array_class);
        lua_rawseti(L, -2, k + 1);
    }
    clua_error error;
    error.retried = false;
    while (!try_replay(L, self, arguments, results, &error)) clua_recover(L, &error);
    return 1;
}

void clua_open_recording(lua_State *L) {
    static const clua_function private[] = {{"recording", create, 0, 0},
                                            {"start_recording", start, 2, 0},
                                            {"finish_recording", finish, 2, 0},
                                            {"pause_recording", pause_or_resume, 2, 0},
                                            {"stop_recording", stop, 1, 0},
                                            {"replay", replay, 2, 0},
                                            {0}};
    clua_class_register(L, &recording_class);
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
