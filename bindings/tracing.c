#include "tracing.h"

#include "base/serial.h"
#include "loader.h"
#include "module.h"
#include "objects/array.h"

static const char tracing_key;

bool clua_is_tracing(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &tracing_key);
    bool is_tracing = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return is_tracing;
}

void clua_tracing_call(lua_State *L, const char *function, int count) {
    clua_require(L, "clua.functions.tracing");
    lua_getfield(L, -1, function);
    lua_remove(L, -2);
    lua_insert(L, -count - 1);
    lua_call(L, count, 1);
}

static int describe_number(lua_State *L) {
    const clua_array *array = clua_object_is_freed(L, 1) ? NULL : clua_test_array(L, 1);
    if (!array || !array->is_number) return 0;
    lua_pushliteral(L, "a number that is not known while cl.compile or cl.grad runs a function");
    return 1;
}

/* core.set_tracing(on) */
static int set_tracing(lua_State *L) {
    lua_pushboolean(L, lua_toboolean(L, 1));
    lua_rawsetp(L, LUA_REGISTRYINDEX, &tracing_key);
    return 0;
}

/* core.identity(a) */
static int identity(lua_State *L) {
    clua_storage *storage = clua_check_array(L, 1)->storage;
    if (!storage->serial) storage->serial = clua_serial();
    lua_pushinteger(L, (lua_Integer)storage->serial);
    lua_pushinteger(L, (lua_Integer)storage->writes);
    lua_pushinteger(L, (lua_Integer)storage->size);
    return 3;
}

/* core.alias(a, is_number) */
static int alias(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    bool is_number = lua_toboolean(L, 2);
    clua_push_view(L, array, array->dtype, &array->layout)->is_number = is_number;
    return 1;
}

/* core.is_number(a) */
static int is_number(lua_State *L) {
    lua_pushboolean(L, clua_check_array(L, 1)->is_number);
    return 1;
}

/* These have no wrapper, so nothing intercepts them. */
void clua_open_tracing(lua_State *L) {
    static const luaL_Reg private[] = {{"set_tracing", set_tracing},
                                       {"identity", identity},
                                       {"alias", alias},
                                       {"is_number", is_number},
                                       {0}};
    clua_set_describer(L, describe_number);
    lua_pushvalue(L, CLUA_PRIVATE);
    luaL_setfuncs(L, private, 0);
    lua_pop(L, 1);
}
