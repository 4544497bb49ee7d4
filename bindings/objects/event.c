#include "objects/event.h"

#include "argument.h"
#include "collector.h"
#include "module.h"
#include "runtime/context_lifetime.h"
#include "runtime/process.h"
#include "runtime/queue.h"
#include "state.h"

/* What an event weighs for the collector. */
enum { EVENT_WEIGHT = 4 << 10 };

/* A transfer's user value is the host memory that it uses, and after `result` the string that it read. */
typedef struct {
    clua_context *context;
    cl_event handle;
    bool uses_host, has_result;
} event;

static const clua_class event_class;

static void release_event(void *object) {
    event *self = object;
    if (self->handle && !clua_process_is_forked()) {
        clua_error ignored;
        if (self->uses_host && clWaitForEvents(1, &self->handle) != CL_SUCCESS)
            clua_queue_finish_all(self->context, &ignored);
        clReleaseEvent(self->handle);
    }
    self->context->weight.live -= EVENT_WEIGHT;
    clua_context_release(self->context);
}

static event *push_event(lua_State *L, clua_context *context) {
    clua_pace_collector(L, context);
    event *self = clua_object_push(L, &event_class);
    self->context = clua_context_retain(context);
    clua_context_add_weight(context, EVENT_WEIGHT);
    return self;
}

cl_event *clua_push_event(lua_State *L, clua_context *context) {
    return &push_event(L, context)->handle;
}

cl_event *clua_push_transfer_event(lua_State *L, clua_context *context, int index) {
    index = lua_absindex(L, index);
    event *self = push_event(L, context);
    self->uses_host = true;
    self->has_result = lua_isuserdata(L, index);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, 1);
    return &self->handle;
}

/* Turns one event on the top of the stack into a list of one, and returns the list's length. */
static size_t check_list(lua_State *L, const char *what) {
    if (clua_object_test(L, -1, &event_class)) {
        lua_createtable(L, 1, 0);
        lua_insert(L, -2);
        lua_rawseti(L, -2, 1);
    }
    if (!lua_istable(L, -1)) clua_raise(L, "%s must be a list of events, got %s", what, clua_describe(L, -1));
    return clua_count_keys(L, -1);
}

/* Borrowed from the list. */
static event *check_entry(lua_State *L, int list, size_t position, const char *what) {
    lua_rawgeti(L, list, (lua_Integer)position);
    event *entry = clua_object_test(L, -1, &event_class);
    if (!entry)
        clua_raise(L, "%s must be a list of events, but entry %zu is %s", what, position,
                   clua_describe(L, -1));
    lua_pop(L, 1);
    return entry;
}

const cl_event *clua_check_wait_list(lua_State *L, const clua_context *context, cl_uint *count) {
    *count = (cl_uint)check_list(L, "wait_for");
    cl_event *handles = lua_newuserdatauv(L, *count * sizeof *handles, 0);
    for (cl_uint k = 0; k < *count; k++) {
        const event *entry = check_entry(L, -2, k + 1, "wait_for");
        if (entry->context != context)
            clua_raise(L, "event %u of wait_for belongs to another context", k + 1);
        handles[k] = entry->handle;
    }
    lua_replace(L, -2);
    return handles;
}

static cl_int status_of(lua_State *L, const event *self) {
    cl_int progress;
    cl_int status =
        clGetEventInfo(self->handle, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof progress, &progress, NULL);
    clua_check_status(L, status, "clGetEventInfo");
    if (progress < 0) clua_check_status(L, progress, "the event's command");
    return progress;
}

static void await(lua_State *L, const event *self) {
    clua_refuse_fork(L);
    cl_int status = clWaitForEvents(1, &self->handle);
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST) status_of(L, self);
    clua_check_status(L, status, "clWaitForEvents");
}

void clua_await_event(lua_State *L, int index) {
    await(L, clua_object_check(L, index, &event_class));
}

static event *check_self(lua_State *L) {
    return clua_object_check(L, 1, &event_class);
}

static int wait_for_self(lua_State *L) {
    clua_await_event(L, 1);
    return 0;
}

/* A command that was never flushed might never start, however long the script polls. */
static int done(lua_State *L) {
    const event *self = check_self(L);
    clua_error error;
    if (!clua_queue_flush(self->context->queue, &error)) clua_raise(L, "%s", error.message);
    lua_pushboolean(L, status_of(L, self) == CL_COMPLETE);
    return 1;
}

static cl_ulong time_of(lua_State *L, const event *self, cl_profiling_info moment) {
    cl_ulong nanoseconds;
    cl_int status = clGetEventProfilingInfo(self->handle, moment, sizeof nanoseconds, &nanoseconds, NULL);
    if (status == CL_PROFILING_INFO_NOT_AVAILABLE)
        clua_raise(L, "the host made this queue without CL_QUEUE_PROFILING_ENABLE");
    clua_check_status(L, status, "clGetEventProfilingInfo");
    return nanoseconds;
}

static int elapsed(lua_State *L) {
    const event *self = check_self(L);
    await(L, self);
    cl_ulong start = time_of(L, self, CL_PROFILING_COMMAND_START),
             end = time_of(L, self, CL_PROFILING_COMMAND_END);
    lua_pushnumber(L, end > start ? (lua_Number)(end - start) * 1e-9 : 0);
    return 1;
}

static int result(lua_State *L) {
    const event *self = check_self(L);
    if (!self->has_result) clua_raise(L, "only the event of a read has a result");
    await(L, self);
    clua_raise_faults(L, self->context);
    if (lua_getiuservalue(L, 1, 1) == LUA_TSTRING) return 1;
    lua_pushlstring(L, lua_touserdata(L, -1), lua_rawlen(L, -1));
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, 1);
    return 1;
}

static const clua_class event_class = {
    .name = "event",
    .size = sizeof(event),
    .user_values = 1,
    .release = release_event,
    .methods = (const clua_function[]){{"wait", wait_for_self, 1, 0},
                                       {"done", done, 1, 0},
                                       {"elapsed", elapsed, 1, 0},
                                       {"result", result, 1, 0},
                                       {0}},
};

/* cl.wait(events), which may be of several contexts */
static int wait_for_all(lua_State *L) {
    lua_settop(L, 1);
    size_t count = check_list(L, "the argument");
    for (size_t k = 1; k <= count; k++) await(L, check_entry(L, 1, k, "the argument"));
    return 0;
}

void clua_open_event(lua_State *L) {
    static const clua_function public[] = {{"wait", wait_for_all, 1, 0}, {0}};
    clua_class_register(L, &event_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
