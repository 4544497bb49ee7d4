#include "objects/context.h"

#include "argument.h"
#include "module.h"
#include "objects/device.h"
#include "runtime/context_lifetime.h"
#include "runtime/inventory.h"
#include "runtime/pool.h"
#include "state.h"

#include <inttypes.h>

/* A context costs too much, and its Lua object too little, to wait for the collector beyond this many. */
enum { FEW_CONTEXTS = 4 };

/* In the registry: a weak table from each context to its object. */
static const char objects_key;

static clua_context **push_empty_context(lua_State *L) {
    return clua_object_push(L, &clua_context_class);
}

/* Makes the object on the top of the stack its context's own, and subjects the context to `cl.configure`. */
static void enroll(lua_State *L) {
    clua_context *context = clua_check_context(L, -1);
    if (!context->peers.next) clua_list_append(&clua_state_of(L)->contexts, &context->peers);
    context->recorder = clua_state_of(L)->recorder;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &objects_key);
    lua_pushvalue(L, -2);
    lua_rawsetp(L, -2, context);
    lua_pop(L, 1);
}

void clua_push_context(lua_State *L, clua_context *context) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &objects_key);
    bool known = lua_rawgetp(L, -1, context) != LUA_TNIL && !clua_object_is_freed(L, -1);
    lua_remove(L, -2);
    if (known) return;
    lua_pop(L, 1);
    clua_context **object = push_empty_context(L);
    *object = clua_context_retain(context);
    enroll(L);
}

clua_context *clua_check_context(lua_State *L, int index) {
    return *(clua_context **)clua_object_check(L, index, &clua_context_class);
}

static cl_device_id select_device(lua_State *L, const char *selector) {
    cl_device_id id;
    clua_error error = {0};
    size_t turn = clua_state_of(L)->local_rank;
    while (!clua_device_select(selector, turn, &id, &error)) clua_recover(L, &error);
    return id;
}

static size_t count_contexts(const clua_state *self) {
    size_t count = 0;
    for (const clua_context *context = NULL; (context = clua_state_next(self, context));) count++;
    return count;
}

/* Each context would get the whole of a host's cap. */
static void make_way_for_context(lua_State *L) {
    const clua_state *self = clua_state_of(L);
    if (count_contexts(self) >= (self->memory_cap ? 1 : FEW_CONTEXTS)) lua_gc(L, LUA_GCCOLLECT);
    if (self->memory_cap && count_contexts(self) > 0)
        clua_raise(L, "the host has capped this state's memory, so it cannot have a second context");
}

static clua_context *push_new_context(lua_State *L, cl_device_id device) {
    const clua_settings *settings = clua_current_settings(L);
    make_way_for_context(L);
    clua_context **object = push_empty_context(L);
    clua_error error = {0};
    while (!(*object = clua_context_create(device, settings, &error))) clua_recover(L, &error);
    enroll(L);
    return *object;
}

/* A finalizer may do this while a call is borrowing the previous context, so that one is left to the
 * collector. */
static void use_context(lua_State *L, clua_context *context) {
    clua_state *self = clua_state_of(L);
    if (context == self->current) return;
    clua_context **previous = push_empty_context(L);
    *previous = self->current;
    self->current = context ? clua_context_retain(context) : NULL;
    lua_pop(L, 1);
}

void clua_use_host_queue(lua_State *L, cl_command_queue queue) {
    const clua_settings *settings = clua_current_settings(L);
    clua_context **object = push_empty_context(L);
    for (clua_context *context = NULL; !*object && (context = clua_state_next(clua_state_of(L), context));)
        if (clua_queue_handle(context->queue) == queue) *object = clua_context_retain(context);
    clua_error error = {0};
    while (!*object && !(*object = clua_context_adopt(queue, settings, &error))) clua_recover(L, &error);
    if (!(*object)->peers.next) enroll(L);
    use_context(L, *object);
    lua_pop(L, 1);
}

clua_context *clua_current_context(lua_State *L) {
    clua_state *self = clua_state_of(L);
    if (self->current) return self->current;
    use_context(L, push_new_context(L, select_device(L, clua_current_settings(L)->device)));
    lua_pop(L, 1);
    return self->current;
}

clua_context *clua_option_context(lua_State *L, int options) {
    if (!clua_option_push(L, options, "context")) return clua_current_context(L);
    clua_context *context = clua_check_context(L, -1);
    lua_pop(L, 1);
    return context;
}

/* A string, or a whole number, which is replaced by its text. */
static const char *check_text(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TNUMBER) {
        lua_pushfstring(L, "%I", (lua_Integer)clua_check_integer(L, index, what));
        lua_replace(L, index);
    }
    return clua_check_string(L, index, what, NULL);
}

/* cl.context([device or selector]) */
static int new_context(lua_State *L) {
    cl_device_id device = clua_test_device(L, 1);
    if (!device && !lua_isnoneornil(L, 1) && !lua_isstring(L, 1))
        clua_raise(L, "expected a device, its number or part of its name, got %s", clua_describe(L, 1));
    if (!device)
        device = select_device(L, lua_isstring(L, 1) ? check_text(L, 1, "a device's number")
                                                     : clua_current_settings(L)->device);
    push_new_context(L, device);
    return 1;
}

/* cl.current() */
static int current(lua_State *L) {
    clua_push_context(L, clua_current_context(L));
    return 1;
}

/* cl.use(context) */
static int use(lua_State *L) {
    clua_context *context = clua_check_context(L, 1);
    current(L);
    use_context(L, context);
    return 1;
}

static void finish_context(lua_State *L, clua_context *context) {
    clua_error error;
    if (!clua_queue_finish_all(context, &error)) clua_raise(L, "%s", error.message);
    clua_raise_faults(L, context);
}

/* cl.sync() */
static int sync_current(lua_State *L) {
    clua_context *context = clua_state_of(L)->current;
    if (context) finish_context(L, context);
    return 0;
}

static void set_counter(lua_State *L, const char *name, uint64_t value) {
    lua_pushinteger(L, (lua_Integer)value);
    lua_setfield(L, -2, name);
}

/* cl.stats() */
static int stats(lua_State *L) {
    const clua_context *context = clua_state_of(L)->current;
    clua_stats counters = context ? context->stats : (clua_stats){0};
    lua_createtable(L, 0, sizeof counters / sizeof counters.launches);
    set_counter(L, "launches", counters.launches);
    set_counter(L, "copied_bytes", counters.copied_bytes);
    set_counter(L, "programs", counters.programs);
    set_counter(L, "compiles", counters.compiles);
    set_counter(L, "live_bytes", counters.live_bytes);
    set_counter(L, "pooled_bytes", counters.pooled_bytes);
    set_counter(L, "peak_bytes", counters.peak_bytes);
    return 1;
}

static void read_setting(lua_State *L, clua_settings *settings, const char *name, bool numeric) {
    if (!clua_option_push(L, 1, name)) return;
    const char *text = numeric ? check_text(L, -1, name) : clua_check_string(L, -1, name, NULL);
    clua_error error;
    if (!clua_settings_set(settings, name, text, &error)) clua_raise(L, "%s", error.message);
    lua_pop(L, 1);
}

static clua_settings check_settings(lua_State *L) {
    clua_settings settings = *clua_current_settings(L);
    clua_check_options(L, 1, "device cache_dir memory_limit eager float fast_math tuning fft");
    read_setting(L, &settings, "device", true);
    read_setting(L, &settings, "memory_limit", true);
    read_setting(L, &settings, "cache_dir", false);
    read_setting(L, &settings, "float", false);
    read_setting(L, &settings, "tuning", false);
    read_setting(L, &settings, "fft", false);
    settings.eager = clua_option_boolean(L, 1, "eager", settings.eager);
    settings.fast_math = clua_option_boolean(L, 1, "fast_math", settings.fast_math);
    uint64_t cap = clua_state_of(L)->memory_cap;
    if (!settings.memory_limit) settings.memory_limit = cap;
    if (cap && settings.memory_limit > cap)
        clua_raise(L, "memory_limit %" PRIu64 " is above the host's cap of %" PRIu64, settings.memory_limit,
                   cap);
    return settings;
}

/* cl.configure{...}. Naming another device makes way for a new current context. */
static int configure(lua_State *L) {
    clua_state *self = clua_state_of(L);
    clua_settings settings = check_settings(L);
    if (self->current && clua_option_push(L, 1, "device")) {
        cl_device_id device = select_device(L, settings.device);
        if (self->current && self->current->device.id != device) use_context(L, NULL);
    }
    clua_state_configure(self, settings);
    return 0;
}

static int finish(lua_State *L) {
    finish_context(L, clua_check_context(L, 1));
    return 0;
}

static int trim(lua_State *L) {
    clua_pool_trim(clua_check_context(L, 1));
    return 0;
}

static int get_device(lua_State *L) {
    clua_push_device(L, clua_check_context(L, 1)->device.id);
    return 1;
}

static int to_string(lua_State *L) {
    lua_pushfstring(L, "context: %s", clua_check_context(L, 1)->device.name);
    return 1;
}

static void release_context(void *object) {
    clua_context_release(*(clua_context **)object);
}

const clua_class clua_context_class = {
    .name = "context",
    .size = sizeof(clua_context *),
    .release = release_context,
    .methods = (const clua_function[]){{"finish", finish, 1, 0}, {"trim", trim, 1, 0}, {0}},
    .fields = (const clua_function[]){{"device", get_device, 1, 0}, {0}},
    .metamethods = (const clua_function[]){{"__tostring", to_string, 1, 0}, {0}},
};

void clua_open_context(lua_State *L) {
    static const clua_function public[] = {{"context", new_context, 1, 0},
                                           {"current", current, 0, 0},
                                           {"use", use, 1, 0},
                                           {"sync", sync_current, 0, 0},
                                           {"stats", stats, 0, 0},
                                           {"configure", configure, 1, 0},
                                           {0}};
    clua_class_register(L, &clua_context_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
    clua_push_weak_table(L, "v");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &objects_key);
}
