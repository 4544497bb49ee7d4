#include "module.h"

#include "clua.h"

#include <lauxlib.h>

static const char opened_key;

bool clua_is_open(lua_State *L) {
    bool open = lua_rawgetp(L, LUA_REGISTRYINDEX, &opened_key) == LUA_TTABLE;
    lua_pop(L, 1);
    return open;
}

int luaopen_clua(lua_State *L) {
    luaL_checkversion(L);
    if (lua_rawgetp(L, LUA_REGISTRYINDEX, &opened_key) == LUA_TTABLE) return 1;
    lua_settop(L, 0);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, CLUA_VERSION);
    lua_setfield(L, CLUA_PUBLIC, "version");
#define X(part) clua_open_##part(L);
    CLUA_PARTS(X)
#undef X
    clua_require(L, "clua.init");
    lua_pushvalue(L, CLUA_PUBLIC);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &opened_key);
    lua_settop(L, CLUA_PUBLIC);
    return 1;
}
