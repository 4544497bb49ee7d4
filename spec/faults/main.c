/* usage: shimmed SCRIPT [ARGUMENT...]
 * Runs a script with clua behind the shim, which the script controls through the module "shim". */
#include "sharing.h"
#include "shim.h"

#include <clua.h>
#include <lauxlib.h>
#include <lualib.h>
#include <malloc.h>
#include <stdio.h>

void *__real_realloc(void *memory, size_t size);
void __real_free(void *memory);

static lua_State *open_state(void);

static void *allocate(void *unused, void *memory, size_t old_size, size_t size) {
    (void)unused;
    if (size == 0) {
        __real_free(memory);
        return NULL;
    }
    bool grows = !memory || size > old_size;
    return grows && fault_strikes(FAULT_LUA, "lua_Alloc") ? NULL : __real_realloc(memory, size);
}

/* shim.plan(kind, first, last): those calls of that kind will fail, counting the ones inside `shim.try`. */
static int plan(lua_State *L) {
    static const char *const kinds[] = {"lua", "malloc", "opencl", NULL};
    fault = (fault_plan){.kind = (fault_kind)luaL_checkoption(L, 1, NULL, kinds),
                         .first = (long)luaL_checkinteger(L, 2),
                         .last = (long)luaL_checkinteger(L, 3)};
    return 0;
}

/* shim.try(f, ...): as pcall, with one result and the plan in force. */
static int try_call(lua_State *L) {
    fault.armed = true;
    int status = lua_pcall(L, lua_gettop(L) - 1, 1, 0);
    fault.armed = false;
    lua_pushboolean(L, status == LUA_OK);
    lua_insert(L, -2);
    return 2;
}

/* shim.progress(): the calls counted so far, and the name of the first that failed. */
static int progress(lua_State *L) {
    lua_pushinteger(L, fault.calls);
    lua_pushstring(L, fault.hit);
    return 2;
}

/* shim.held(prefix): how many things clua holds from the calls whose names start so. */
static int held(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)ledger_count(luaL_checkstring(L, 1)));
    return 1;
}

/* shim.heap(): the bytes in use from malloc, by the whole process. */
static int heap(lua_State *L) {
    struct mallinfo2 about = mallinfo2();
    lua_pushinteger(L, (lua_Integer)about.uordblks + (lua_Integer)about.hblkhd);
    return 1;
}

static int run_file(lua_State *L, const char *path, int count, const char *const *arguments) {
    int status = luaL_loadfile(L, path);
    if (status != LUA_OK || !lua_checkstack(L, count)) return LUA_ERRFILE;
    for (int k = 0; k < count; k++) lua_pushstring(L, arguments[k]);
    return lua_pcall(L, count, 1, 0);
}

/* shim.isolate(path, string...): as pcall, for a file that returns a string, in a state of its own. */
static int isolate(lua_State *L) {
    const char *arguments[8];
    int count = lua_gettop(L) - 1;
    luaL_argcheck(L, count <= 8, count, "too many arguments");
    for (int k = 0; k < count; k++) arguments[k] = luaL_checkstring(L, k + 2);
    const char *path = luaL_checkstring(L, 1);
    lua_State *inner = open_state();
    lua_pushboolean(L, run_file(inner, path, count, arguments) == LUA_OK);
    size_t length;
    const char *result = luaL_tolstring(inner, -1, &length);
    lua_pushlstring(L, result, length);
    lua_close(inner);
    return 2;
}

/* shim.settle(): empties the ledger, and returns the number of wrongs in it and the call behind one. */
static int settle(lua_State *L) {
    const char *call;
    lua_pushinteger(L, (lua_Integer)ledger_settle(&call));
    lua_pushstring(L, call);
    return 2;
}

static int open_shim(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"plan", plan}, {"try", try_call},    {"progress", progress}, {"held", held},
        {"heap", heap}, {"isolate", isolate}, {"settle", settle},     {0}};
    luaL_newlib(L, functions);
    return 1;
}

static lua_State *open_state(void) {
    lua_State *L = lua_newstate(allocate, NULL);
    luaL_openlibs(L);
    luaL_requiref(L, "shim", open_shim, 0);
    luaL_requiref(L, "sharing", sharing_open, 0);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_clua);
    lua_setfield(L, -2, "clua");
    lua_settop(L, 0);
    return L;
}

int main(int count, char **arguments) {
    if (count < 2) return 2;
    setvbuf(stdout, NULL, _IOLBF, 0);
    lua_State *L = open_state();
    int status = run_file(L, arguments[1], count - 2, (const char *const *)arguments + 2);
    if (status != LUA_OK) fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    lua_close(L);
    return status != LUA_OK;
}
