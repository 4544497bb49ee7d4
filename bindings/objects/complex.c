#include "objects/complex.h"

#include "loader.h"
#include "module.h"

bool clua_test_scalar(lua_State *L, int index, clua_scalar *value) {
    int type = lua_type(L, index);
    const clua_scalar *boxed = type == LUA_TUSERDATA ? clua_object_test(L, index, &clua_complex_class) : NULL;
    if (boxed)
        *value = *boxed;
    else if (type == LUA_TBOOLEAN)
        *value = (clua_scalar){.kind = CLUA_KIND_BOOL, .integer = lua_toboolean(L, index)};
    else if (lua_isinteger(L, index))
        *value = (clua_scalar){.kind = CLUA_KIND_SIGNED, .integer = lua_tointeger(L, index)};
    else if (type == LUA_TNUMBER)
        *value = (clua_scalar){.kind = CLUA_KIND_FLOAT, .re = lua_tonumber(L, index)};
    return boxed || type == LUA_TBOOLEAN || type == LUA_TNUMBER;
}

void clua_push_scalar(lua_State *L, clua_scalar value) {
    switch (value.kind) {
    case CLUA_KIND_BOOL: lua_pushboolean(L, value.integer != 0); break;
    case CLUA_KIND_FLOAT: lua_pushnumber(L, value.re); break;
    case CLUA_KIND_COMPLEX: *(clua_scalar *)clua_object_push(L, &clua_complex_class) = value; break;
    default: lua_pushinteger(L, value.integer); break;
    }
}

static int part(lua_State *L) {
    const clua_scalar *value = clua_object_check(L, 1, &clua_complex_class);
    lua_pushnumber(L, clua_function_tag(L) ? value->im : value->re);
    return 1;
}

static int to_string(lua_State *L) {
    clua_object_check(L, 1, &clua_complex_class);
    return clua_delegate(L, "clua.array.format", "complex");
}

static const clua_function fields[] = {{"re", part, 1, 0}, {"im", part, 1, 1}, {0}};

static const clua_function metamethods[] = {{"__tostring", to_string, 1, 0}, {0}};

const clua_class clua_complex_class = {
    .name = "complex", .size = sizeof(clua_scalar), .fields = fields, .metamethods = metamethods};

void clua_open_complex(lua_State *L) {
    clua_class_register(L, &clua_complex_class);
}
