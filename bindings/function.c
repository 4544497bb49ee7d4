#include "function.h"

#include "module.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

/* A wrapper's upvalues. The last is the clua_function for C, and the function itself for Lua. */
enum { NAME = 1, ARGUMENTS, TARGET };

static void refuse_surplus(lua_State *L, int most) {
    if (most == CLUA_ANY_COUNT) return;
    for (int index = lua_gettop(L); index > most; index--)
        if (!lua_isnil(L, index))
            clua_raise(L, "too many arguments: it takes at most %d, and number %d is %s", most, index,
                       clua_describe(L, index));
    if (lua_gettop(L) > most) lua_settop(L, most);
}

static void (*observer)(const char *file, int line);
static void tell_observer(lua_State *L);

/* In the registry: two functions, and the set of names that the interceptor does not want. */
static const char describer_key, interceptor_key, exempt_key;

/* Spares every call a look at the registry, in a process that takes no gradients. */
static atomic_bool has_intercepted;

/* Pushes the function that is to run in place of the running C function, if there is one. */
static bool push_interceptor(lua_State *L) {
    if (!atomic_load_explicit(&has_intercepted, memory_order_relaxed)) return false;
    int top = lua_gettop(L);
    bool wanted = lua_rawgetp(L, LUA_REGISTRYINDEX, &interceptor_key) == LUA_TFUNCTION;
    if (wanted) {
        lua_rawgetp(L, LUA_REGISTRYINDEX, &exempt_key);
        lua_pushvalue(L, lua_upvalueindex(NAME));
        wanted = lua_rawget(L, -2) == LUA_TNIL;
    }
    lua_settop(L, top + wanted);
    return wanted;
}

static void push_running_function(lua_State *L) {
    lua_Debug frame;
    lua_getstack(L, 0, &frame);
    lua_getinfo(L, "f", &frame);
}

static int wrapper(lua_State *L) {
    if (observer) tell_observer(L);
    refuse_surplus(L, (int)lua_tointeger(L, lua_upvalueindex(ARGUMENTS)));
    const clua_function *function = lua_touserdata(L, lua_upvalueindex(TARGET));
    if (!function) {
        lua_pushvalue(L, lua_upvalueindex(TARGET));
        lua_insert(L, 1);
    } else if (push_interceptor(L)) {
        lua_pushvalue(L, lua_upvalueindex(NAME));
        push_running_function(L);
        lua_rotate(L, 1, 3);
    } else {
        return function->call(L);
    }
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

void clua_function_push(lua_State *L, const clua_function *function) {
    lua_pushstring(L, function->name);
    lua_pushinteger(L, function->arguments);
    lua_pushlightuserdata(L, (void *)function);
    lua_pushcclosure(L, wrapper, TARGET);
}

void clua_function_set_all(lua_State *L, int table, const clua_function *functions) {
    table = lua_absindex(L, table);
    for (; functions && functions->name; functions++) {
        clua_function_push(L, functions);
        lua_setfield(L, table, functions->name);
    }
}

bool clua_function_is_metamethod(lua_State *L) {
    return *lua_tostring(L, lua_upvalueindex(NAME)) == '_';
}

int clua_function_tag(lua_State *L) {
    return ((const clua_function *)lua_touserdata(L, lua_upvalueindex(TARGET)))->tag;
}

bool clua_is_user_frame(const lua_Debug *frame) {
    return *frame->what != 'C' && strncmp(frame->source, CLUA_CHUNK_PREFIX, strlen(CLUA_CHUNK_PREFIX)) != 0;
}

/* Walks up to the first frame of the user's own code. Pushes the name of the last wrapper on the way, or nil,
 * and returns that frame's level. */
static int find_caller(lua_State *L) {
    lua_Debug frame;
    int level = 0;
    lua_pushnil(L);
    for (; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sf", &frame);
        if (lua_tocfunction(L, -1) == wrapper) {
            lua_getupvalue(L, -1, NAME);
            lua_replace(L, -3);
        }
        lua_pop(L, 1);
        if (clua_is_user_frame(&frame)) break;
    }
    return level;
}

static void tell_observer(lua_State *L) {
    lua_Debug frame;
    bool found = lua_getstack(L, find_caller(L), &frame) && lua_getinfo(L, "Sl", &frame);
    lua_pop(L, 1);
    if (found) observer(frame.short_src, frame.currentline);
}

void clua_function_observe(void (*observe)(const char *file, int line)) {
    observer = observe;
}

void clua_raise(lua_State *L, const char *format, ...) {
    char message[4 * sizeof(clua_error)];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    luaL_checkstack(L, 4, message);
    luaL_where(L, find_caller(L));
    const char *name = lua_tostring(L, -2);
    if (name && strncmp(name, "__", 2) == 0) name += 2;
    lua_pushfstring(L, "%s%s: %s", lua_tostring(L, -1), name ? name : "clua", message);
    lua_error(L);
    __builtin_unreachable();
}

void clua_set_describer(lua_State *L, lua_CFunction describer) {
    lua_pushcfunction(L, describer);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &describer_key);
}

static bool ask_describer(lua_State *L, int index) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &describer_key);
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
    bool has_answered = lua_isstring(L, -1);
    lua_pop(L, !has_answered);
    return has_answered;
}

const char *clua_describe(lua_State *L, int index) {
    enum { SHOWN = 60 };
    index = lua_absindex(L, index);
    switch (lua_type(L, index)) {
    case LUA_TNONE: return lua_pushliteral(L, "nothing");
    case LUA_TNIL:
    case LUA_TBOOLEAN:
    case LUA_TNUMBER: return luaL_tolstring(L, index, NULL);
    case LUA_TSTRING:
        if (lua_rawlen(L, index) <= SHOWN) return lua_pushfstring(L, "'%s'", lua_tostring(L, index));
        return lua_pushfstring(L, "a string of %I bytes", (lua_Integer)lua_rawlen(L, index));
    default: break;
    }
    if (lua_isuserdata(L, index) && ask_describer(L, index)) return lua_tostring(L, -1);
    bool named = luaL_getmetafield(L, index, "__name") == LUA_TSTRING;
    const char *name = named ? lua_tostring(L, -1) : luaL_typename(L, index);
    const char *text = lua_pushfstring(L, "%s %s", strchr("aeio", *name) ? "an" : "a", name);
    if (named) lua_remove(L, -2);
    return text;
}

/* core.wrap(name, f) */
static int wrap(lua_State *L) {
    lua_Debug about;
    luaL_checkstring(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_getinfo(L, ">u", &about);
    lua_pushinteger(L, about.isvararg ? CLUA_ANY_COUNT : about.nparams);
    lua_insert(L, ARGUMENTS);
    lua_pushcclosure(L, wrapper, TARGET);
    return 1;
}

/* core.raise(message) */
static int raise_message(lua_State *L) {
    clua_raise(L, "%s", luaL_checkstring(L, 1));
}

/* core.describe(value) */
static int describe(lua_State *L) {
    clua_describe(L, 1);
    return 1;
}

/* core.intercept(interceptor, exempt). It has no wrapper, so nothing intercepts it. */
static int intercept(lua_State *L) {
    lua_settop(L, 2);
    has_intercepted = true;
    lua_rawsetp(L, LUA_REGISTRYINDEX, &exempt_key);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &interceptor_key);
    return 0;
}

void clua_open_function(lua_State *L) {
    static const clua_function private[] = {
        {"wrap", wrap, 2, 0}, {"raise", raise_message, 1, 0}, {"describe", describe, 1, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
    lua_pushcfunction(L, intercept);
    lua_setfield(L, CLUA_PRIVATE, "intercept");
}
