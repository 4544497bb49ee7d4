/* What the test hosts share. A host prints nothing and exits with 0, unless an expectation fails. */
#ifndef SPEC_HOST_H
#define SPEC_HOST_H

#include <CL/cl.h>
#include <clua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static inline void expect(bool held, const char *what, int line) {
    if (held) return;
    fprintf(stderr, "line %d: %s\n", line, what ? what : "no message");
    exit(1);
}

static inline void expect_ok(lua_State *L, int status, int line) {
    if (status != LUA_OK) expect(false, lua_tostring(L, -1), line);
}

static inline void expect_error(lua_State *L, int status, const char *text, int line) {
    expect(status != LUA_OK, "expected an error", line);
    expect(strstr(lua_tostring(L, -1), text), lua_tostring(L, -1), line);
    lua_pop(L, 1);
}

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(L, call) expect_ok(L, call, __LINE__)
#define FAILS(L, call, text) expect_error(L, call, text, __LINE__)
#define RUN(L, script) OK(L, luaL_dostring(L, script))

/* With the basic library and `cl`, and nothing else. */
static inline lua_State *open_state(void) {
    lua_State *L = luaL_newstate();
    luaL_requiref(L, LUA_GNAME, luaopen_base, 1);
    luaL_requiref(L, "clua", luaopen_clua, 0);
    lua_setglobal(L, "cl");
    lua_settop(L, 0);
    return L;
}

typedef struct {
    cl_context context;
    cl_device_id device;
    cl_command_queue queue;
} own_opencl;

/* A context and a queue of the host's, on the device that clua would choose. */
static inline own_opencl open_opencl(void) {
    own_opencl own;
    cl_mem memory;
    size_t offset;
    lua_State *L = open_state();
    RUN(L, "return cl.empty(1)");
    OK(L, clua_getmem(L, 1, &memory, &offset, &own.queue));
    EXPECT(!clGetCommandQueueInfo(own.queue, CL_QUEUE_DEVICE, sizeof own.device, &own.device, NULL));
    lua_close(L);
    EXPECT((own.context = clCreateContext(NULL, 1, &own.device, NULL, NULL, NULL)) != NULL);
    EXPECT((own.queue = clCreateCommandQueue(own.context, own.device, 0, NULL)) != NULL);
    return own;
}

static inline void close_opencl(own_opencl own) {
    EXPECT(!clFinish(own.queue) && !clReleaseCommandQueue(own.queue) && !clReleaseContext(own.context));
}

#endif
