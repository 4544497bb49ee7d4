/* The modules' entry points. */
#include "clua.h"
#include "loader.h"
#include "module.h"

#include <lauxlib.h>

static void open_parts(lua_State *L) {
    lua_settop(L, 0);
    lua_newtable(L);
    lua_newtable(L);
    lua_pushliteral(L, CLUA_VERSION);
    lua_setfield(L, CLUA_PUBLIC, "version");
#define X(part) clua_open_##part(L);
    CLUA_PARTS(X)
#undef X
    clua_finish_opening(L);
}

int luaopen_clua(lua_State *L) {
    luaL_checkversion(L);
    if (!clua_is_open(L)) open_parts(L);
    clua_require(L, "clua");
    return 1;
}

int luaopen_clua_window(lua_State *L) {
    lua_pushcfunction(L, luaopen_clua);
    lua_call(L, 0, 0);
    clua_require(L, "clua.figures.window");
    return 1;
}
