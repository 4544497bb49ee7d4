#include "loader.h"

#include "base/embedded.h"
#include "function.h"
#include "module.h"

#include <lualib.h>
#include <string.h>

static const char loaded_key, environment_key, opened_key;

/* The program's modules, such as "cli.help", stand beside its C. All others are in lua/. */
static const char *push_path(lua_State *L, const char *name) {
    const char *root = strncmp(name, "cli.", strlen("cli.")) == 0 ? "" : "lua/";
    return lua_pushfstring(L, "%s%s.lua", root, luaL_gsub(L, name, ".", "/"));
}

void clua_require(lua_State *L, const char *name) {
    int loaded = lua_gettop(L) + 1;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &loaded_key);
    if (lua_getfield(L, loaded, name) == LUA_TNIL) {
        const char *path = push_path(L, name);
        const char *text = clua_embedded_find(path);
        if (!text) clua_raise(L, "there is no embedded file %s", path);
        if (luaL_loadbufferx(L, text, strlen(text), lua_pushfstring(L, CLUA_CHUNK_PREFIX "%s", path), "t"))
            lua_error(L);
        lua_rawgetp(L, LUA_REGISTRYINDEX, &environment_key);
        lua_setupvalue(L, -2, 1);
        lua_call(L, 0, 1);
        if (lua_isnil(L, -1)) lua_pushboolean(L, true);
        lua_pushvalue(L, -1);
        lua_setfield(L, loaded, name);
    }
    lua_replace(L, loaded);
    lua_settop(L, loaded);
}

int clua_delegate(lua_State *L, const char *module, const char *function) {
    clua_require(L, module);
    lua_getfield(L, -1, function);
    lua_remove(L, -2);
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

void clua_finish_opening(lua_State *L) {
    clua_require(L, "clua.init");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &opened_key);
}

bool clua_is_open(lua_State *L) {
    bool open = lua_rawgetp(L, LUA_REGISTRYINDEX, &opened_key) != LUA_TNIL;
    lua_pop(L, 1);
    return open;
}

static int require(lua_State *L) {
    clua_require(L, luaL_checkstring(L, 1));
    return 1;
}

/* core.embedded(path) */
static int embedded(lua_State *L) {
    lua_pushstring(L, clua_embedded_find(luaL_checkstring(L, 1)));
    return 1;
}

/* core.embedded_paths(prefix) */
static int embedded_paths(lua_State *L) {
    size_t length;
    const char *prefix = luaL_checklstring(L, 1, &length);
    lua_newtable(L);
    for (const clua_embedded *file = clua_embedded_files; file->path; file++) {
        if (strncmp(file->path, prefix, length) != 0) continue;
        lua_pushstring(L, file->path);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

/* Opening the string library again would replace the strings' metatable, so an open one is reused. */
static void add_library(lua_State *L, const char *name, lua_CFunction open) {
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, -1, name) != LUA_TTABLE) {
        lua_pop(L, 1);
        lua_pushcfunction(L, open);
        lua_call(L, 0, 1);
    }
    lua_setfield(L, -3, name);
    lua_pop(L, 1);
}

static void push_environment(lua_State *L) {
    static const char *const basics[] = {
        "assert", "error",  "getmetatable", "ipairs", "next",         "pairs",    "pcall",    "rawequal",
        "rawget", "rawlen", "rawset",       "select", "setmetatable", "tonumber", "tostring", "type"};
    lua_newtable(L);
    lua_pushglobaltable(L);
    for (size_t k = 0; k < CLUA_COUNT(basics); k++) {
        lua_pushstring(L, basics[k]);
        if (lua_rawget(L, -2) == LUA_TNIL) clua_raise(L, "Lua's basic function '%s' is missing", basics[k]);
        lua_setfield(L, -3, basics[k]);
    }
    lua_pop(L, 1);
    add_library(L, LUA_MATHLIBNAME, luaopen_math);
    add_library(L, LUA_STRLIBNAME, luaopen_string);
    add_library(L, LUA_TABLIBNAME, luaopen_table);
    add_library(L, LUA_UTF8LIBNAME, luaopen_utf8);
    lua_pushcfunction(L, require);
    lua_setfield(L, -2, "require");
}

void clua_open_loader(lua_State *L) {
    static const clua_function private[] = {
        {"embedded", embedded, 1, 0}, {"embedded_paths", embedded_paths, 1, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
    push_environment(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &environment_key);
    lua_pushcfunction(L, require);
    lua_setfield(L, LUA_REGISTRYINDEX, CLUA_REQUIRE_FIELD);

    lua_newtable(L);
    lua_pushvalue(L, CLUA_PUBLIC);
    lua_setfield(L, -2, "clua");
    lua_pushvalue(L, CLUA_PRIVATE);
    lua_setfield(L, -2, "clua.core");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &loaded_key);
}
