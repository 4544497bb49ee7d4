#include "sharing.h"

#include <CL/cl_gl.h>
#include <clua.h>
#include <lauxlib.h>
#include <string.h>

enum { MOST_CALLS = 4096, MOST_BYTES = 1024 };

__typeof__(clCreateBuffer) __real_clCreateBuffer;

static _Thread_local const char *calls[MOST_CALLS];
static _Thread_local int call_count;

void sharing_note(const char *call) {
    if (call_count < MOST_CALLS) calls[call_count++] = call;
}

void sharing_amend(cl_context_info asked, void *answer) {
    static const cl_context_properties properties[] = {CL_GL_CONTEXT_KHR, 1, 0};
    if (asked == CL_CONTEXT_PROPERTIES) memcpy(answer, properties, sizeof properties);
}

cl_mem sharing_create(cl_context context, cl_mem_flags flags, unsigned name, cl_int *status) {
    static char zeros[MOST_BYTES];
    return __real_clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, name % MOST_BYTES, zeros, status);
}

void sharing_finish_gl(void) {
    sharing_note("glFinish");
}

/* sharing.calls(): the names of the calls since the last time, in order. */
static int take_calls(lua_State *L) {
    int count = call_count;
    call_count = 0;
    lua_createtable(L, count, 0);
    for (int k = 0; k < count; k++) {
        lua_pushstring(L, calls[k]);
        lua_rawseti(L, -2, k + 1);
    }
    return 1;
}

/* sharing.push(name, length): an array of float32. */
static int push(lua_State *L) {
    int64_t length = luaL_checkinteger(L, 2);
    return clua_pushglbuffer(L, (unsigned)luaL_checkinteger(L, 1), "float32", 1, &length) ? lua_error(L) : 1;
}

static int acquire(lua_State *L) {
    return clua_acquiregl(L, 1) ? lua_error(L) : 0;
}

static int release(lua_State *L) {
    return clua_releasegl(L, 1) ? lua_error(L) : 0;
}

int sharing_open(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"calls", take_calls}, {"push", push}, {"acquire", acquire}, {"release", release}, {0}};
    luaL_newlib(L, functions);
    return 1;
}
