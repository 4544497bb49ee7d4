#include "argument.h"

#include <inttypes.h>
#include <string.h>

int64_t clua_check_integer(lua_State *L, int index, const char *what) {
    int whole = 0;
    lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
    if (!whole) clua_raise(L, "%s must be an integer, got %s", what, clua_describe(L, index));
    return value;
}

size_t clua_check_count(lua_State *L, int index, const char *what) {
    int64_t value = clua_check_integer(L, index, what);
    if (value < 0) clua_raise(L, "%s must not be negative, got %" PRId64, what, value);
    return (size_t)value;
}

const char *clua_check_string(lua_State *L, int index, const char *what, size_t *length) {
    if (lua_type(L, index) != LUA_TSTRING)
        clua_raise(L, "%s must be a string, got %s", what, clua_describe(L, index));
    const char *string = lua_tolstring(L, index, length);
    if (!length && strlen(string) != lua_rawlen(L, index)) clua_raise(L, "%s holds a zero byte", what);
    return string;
}

clua_dtype clua_check_dtype(lua_State *L, int index) {
    clua_dtype dtype;
    clua_error error;
    if (!clua_dtype_parse(clua_check_string(L, index, "dtype", NULL), &dtype, &error))
        clua_raise(L, "%s", error.message);
    return dtype;
}

/* Such an object has no entries, and its metatable hides behind "clua." and its name. */
bool clua_is_table(lua_State *L, int index) {
    static const char prefix[] = "clua.";
    if (!lua_istable(L, index)) return false;
    if (lua_rawlen(L, index) > 0) return true;
    int top = lua_gettop(L);
    index = lua_absindex(L, index);
    bool is_object = luaL_getmetafield(L, index, "__metatable") == LUA_TSTRING &&
                     luaL_getmetafield(L, index, "__name") == LUA_TSTRING &&
                     strncmp(lua_tostring(L, -2), prefix, strlen(prefix)) == 0 &&
                     strcmp(lua_tostring(L, -2) + strlen(prefix), lua_tostring(L, -1)) == 0;
    lua_settop(L, top);
    return !is_object;
}

size_t clua_count_keys(lua_State *L, int table) {
    table = lua_absindex(L, table);
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

clua_shape clua_check_integers(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) == LUA_TNUMBER) return (clua_shape){1, {clua_check_integer(L, index, what)}};
    index = lua_absindex(L, index);
    if (!clua_is_table(L, index) || clua_count_keys(L, index) != lua_rawlen(L, index))
        clua_raise(L, "%s must be an integer or a list of integers, got %s", what, clua_describe(L, index));
    size_t count = lua_rawlen(L, index);
    if (count > CLUA_MAX_AXES)
        clua_raise(L, "%s has %zu entries, but arrays have at most %d axes", what, count, CLUA_MAX_AXES);
    clua_shape list = {.ndim = (int)count};
    for (int k = 0; k < list.ndim; k++) {
        lua_rawgeti(L, index, k + 1);
        list.lengths[k] = clua_check_integer(L, -1, what);
        lua_pop(L, 1);
    }
    return list;
}

clua_shape clua_check_shape(lua_State *L, int index) {
    clua_shape shape = clua_check_integers(L, index, "shape");
    clua_error error;
    if (!clua_shape_check(&shape, &error)) clua_raise(L, "%s", error.message);
    return shape;
}

void clua_push_integers(lua_State *L, const int64_t *values, int count) {
    lua_createtable(L, count, 0);
    for (int k = 0; k < count; k++) {
        lua_pushinteger(L, values[k]);
        lua_rawseti(L, -2, k + 1);
    }
}

static bool lists(const char *words, const char *word) {
    size_t length = strlen(word);
    while (*words) {
        size_t span = strcspn(words, " ");
        if (span == length && memcmp(words, word, length) == 0) return true;
        words += span + (words[span] == ' ');
    }
    return false;
}

void clua_check_options(lua_State *L, int index, const char *known) {
    if (lua_isnoneornil(L, index)) return;
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TSTRING && lists(known, "dtype")) {
        lua_createtable(L, 0, 1);
        lua_pushvalue(L, index);
        lua_setfield(L, -2, "dtype");
        lua_replace(L, index);
    }
    if (!clua_is_table(L, index))
        clua_raise(L, "expected a table of options (%s), got %s", known, clua_describe(L, index));
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1))
        if (lua_type(L, -2) != LUA_TSTRING || !lists(known, lua_tostring(L, -2)))
            clua_raise(L, "unknown option %s (it takes: %s)", clua_describe(L, -2), known);
}

bool clua_is_options(lua_State *L, int index) {
    return lua_istable(L, index) && clua_count_keys(L, index) > lua_rawlen(L, index);
}

bool clua_option_push(lua_State *L, int options, const char *key) {
    if (!lua_istable(L, options)) return false;
    options = lua_absindex(L, options);
    lua_pushstring(L, key);
    if (lua_rawget(L, options) != LUA_TNIL) return true;
    lua_pop(L, 1);
    return false;
}

size_t clua_option_count(lua_State *L, int options, const char *key, size_t otherwise) {
    if (!clua_option_push(L, options, key)) return otherwise;
    size_t value = clua_check_count(L, -1, key);
    lua_pop(L, 1);
    return value;
}

bool clua_option_boolean(lua_State *L, int options, const char *key, bool otherwise) {
    if (!clua_option_push(L, options, key)) return otherwise;
    if (!lua_isboolean(L, -1)) clua_raise(L, "%s must be true or false, got %s", key, clua_describe(L, -1));
    bool value = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return value;
}

clua_dtype clua_option_dtype(lua_State *L, int options, clua_dtype otherwise) {
    if (!clua_option_push(L, options, "dtype")) return otherwise;
    clua_dtype dtype = clua_check_dtype(L, -1);
    lua_pop(L, 1);
    return dtype;
}

int clua_option_choice(lua_State *L, int options, const char *key, const char *const *choices,
                       int otherwise) {
    if (!clua_option_push(L, options, key)) return otherwise;
    const char *given = clua_check_string(L, -1, key, NULL);
    for (int k = 0; choices[k]; k++) {
        if (strcmp(choices[k], given) != 0) continue;
        lua_pop(L, 1);
        return k;
    }
    luaL_Buffer list;
    luaL_buffinit(L, &list);
    for (int k = 0; choices[k]; k++) {
        luaL_addstring(&list, k ? ", " : "");
        luaL_addstring(&list, choices[k]);
    }
    luaL_pushresult(&list);
    clua_raise(L, "%s must be one of %s; got '%s'", key, lua_tostring(L, -1), given);
}
