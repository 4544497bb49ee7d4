#include "mpi_module.h"

#include "base/error.h"

#include <lauxlib.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

/* Its upvalues are `package.loadlib` and the file. */
static int load(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_pushvalue(L, lua_upvalueindex(2));
    lua_pushliteral(L, "luaopen_clua_mpi");
    lua_call(L, 2, 2);
    if (lua_isnil(L, -2)) return luaL_error(L, "error loading module 'clua.mpi': %s", lua_tostring(L, -1));
    lua_pop(L, 1);
    lua_call(L, 0, 1);
    return 1;
}

static void preload(lua_State *L, const char *file) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_getglobal(L, "package");
    lua_getfield(L, -1, "loadlib");
    lua_pushstring(L, file);
    lua_pushcclosure(L, load, 2);
    lua_setfield(L, -3, "clua.mpi");
}

void cli_preload_mpi(lua_State *L) {
    /* From the program's folder, in a build tree and in an installation. */
    static const char *const folders[] = {"modules", CLUA_BIN_TO_MODULES};
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) <= 0 || *program != '/') return;
    *strrchr(program, '/') = '\0';
    int top = lua_gettop(L);
    for (size_t k = 0; k < CLUA_COUNT(folders); k++) {
        const char *file = lua_pushfstring(L, "%s/%s/clua/mpi.so", program, folders[k]);
        if (access(file, R_OK) == 0) preload(L, file);
    }
    lua_settop(L, top);
}
