#include "value.h"

#include "argument.h"
#include "exec/read.h"
#include "module.h"
#include "objects/buffer.h"
#include "objects/complex.h"
#include "objects/context.h"
#include "state.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

bool clua_mismatch(lua_State *L, int index, const char *wanted, clua_error *error) {
    return clua_fail(error, "takes %s, got %s", wanted, clua_describe(L, index));
}

bool clua_check_unfreed(lua_State *L, int index, clua_error *error) {
    return !clua_object_is_freed(L, index) ||
           clua_fail(error, "is given %s that has been freed", clua_describe(L, index));
}

/* Stricter than a cast: no fraction is cut off, and no finite number becomes infinite. */
static bool store(clua_scalar value, clua_dtype dtype, void *element, clua_error *error) {
    bool whole = clua_dtype_is_integer(dtype);
    if (whole && value.kind == CLUA_KIND_FLOAT && value.re != trunc(value.re))
        return clua_fail(error, "takes an integer, got %.14g", value.re);
    if (!clua_scalar_check(value, dtype, error)) {
        clua_error reason = *error;
        return clua_fail(error, "cannot take that value: %.200s", reason.message);
    }
    clua_scalar_store(value, dtype, element);
    if (whole || isinf(value.re) || !isinf(clua_scalar_load(dtype, element).re)) return true;
    return clua_fail(error, "cannot take that value: %.14g does not fit %s",
                     value.kind == CLUA_KIND_FLOAT ? value.re : (double)value.integer,
                     clua_dtypes[dtype].name);
}

static bool store_lane(clua_scalar value, const clua_ctype *type, int lane, clua_lanes *room,
                       clua_error *error) {
    return store(value, type->dtype, room->bytes + (size_t)lane * clua_dtypes[type->dtype].size, error);
}

static bool check_lanes(const clua_ctype *type, int64_t given, clua_error *error) {
    return given == type->lanes || clua_fail(error, "takes %d numbers, got %" PRId64, type->lanes, given);
}

static bool vector_from_table(lua_State *L, int index, const clua_ctype *type, clua_lanes *room,
                              clua_error *error) {
    if (!check_lanes(type, (int64_t)lua_rawlen(L, index), error)) return false;
    for (int lane = 0; lane < type->lanes; lane++) {
        clua_scalar value;
        lua_rawgeti(L, index, lane + 1);
        if (!clua_test_scalar(L, -1, &value)) return clua_mismatch(L, -1, "only numbers", error);
        lua_pop(L, 1);
        if (!store_lane(value, type, lane, room, error)) return false;
    }
    return true;
}

static bool vector_from_array(lua_State *L, const clua_array *array, const clua_ctype *type, clua_lanes *room,
                              clua_error *error) {
    unsigned char elements[CLUA_MAX_LANES * 2 * sizeof(double)];
    if (!check_lanes(type, clua_shape_size(&array->layout.shape), error)) return false;
    clua_error fault = {0};
    while (!clua_array_download(array, elements, &fault)) clua_recover(L, &fault);
    for (int lane = 0; lane < type->lanes; lane++) {
        clua_scalar value =
            clua_scalar_load(array->dtype, elements + (size_t)lane * clua_dtypes[array->dtype].size);
        if (!store_lane(value, type, lane, room, error)) return false;
    }
    return true;
}

static bool read_vector(lua_State *L, int index, const clua_ctype *type, clua_lanes *room,
                        clua_error *error) {
    memset(room->bytes, 0, type->size);
    if (clua_is_table(L, index)) return vector_from_table(L, index, type, room, error);
    const clua_array *array = clua_test_array(L, index);
    if (array) return vector_from_array(L, array, type, room, error);
    clua_scalar z;
    if (type->lanes == 2 && clua_test_scalar(L, index, &z) && z.kind == CLUA_KIND_COMPLEX)
        return store_lane((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = z.re}, type, 0, room, error) &&
               store_lane((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = z.im}, type, 1, room, error);
    return clua_fail(error, "takes a table or an array of %d numbers, got %s", type->lanes,
                     clua_describe(L, index));
}

static bool read_numbers(lua_State *L, int index, const clua_ctype *type, clua_lanes *room,
                         clua_error *error) {
    if (type->lanes > 1) return read_vector(L, index, type, room, error);
    clua_scalar value;
    if (!clua_test_scalar(L, index, &value)) return clua_mismatch(L, index, "a number", error);
    return store_lane(value, type, 0, room, error);
}

const void *clua_to_value(lua_State *L, int index, const clua_ctype *type, clua_lanes *room,
                          clua_error *error) {
    index = lua_absindex(L, index);
    if (lua_type(L, index) == LUA_TSTRING) {
        if (lua_rawlen(L, index) == type->size) return lua_tostring(L, index);
        clua_error_set(error, false, "is %zu bytes long, got a string of %zu", type->size,
                       (size_t)lua_rawlen(L, index));
        return NULL;
    }
    if (type->form == CLUA_CTYPE_NUMBERS)
        return read_numbers(L, index, type, room, error) ? room->bytes : NULL;
    clua_error_set(error, false, "takes a string of %zu bytes, as a struct's pack makes, got %s", type->size,
                   clua_describe(L, index));
    return NULL;
}

const clua_array *clua_to_memory(lua_State *L, int index, const clua_ctype *type, bool written,
                                 clua_error *error) {
    if (!clua_check_unfreed(L, index, error)) return NULL;
    const clua_array *array = clua_test_array(L, index);
    if (array && !clua_ctype_check_array(type, array, error)) return NULL;
    if (!array) array = clua_test_buffer(L, index);
    if (array && !(written && array->read_only)) return array;
    if (array)
        clua_error_set(error, false, "is not const, so it counts as written, but the view is read-only");
    else
        clua_mismatch(L, index, "an array or a buffer", error);
    return NULL;
}

void clua_push_ctype(lua_State *L, const clua_ctype *type) {
    lua_createtable(L, 0, 4);
    lua_pushstring(L, type->name);
    lua_setfield(L, -2, "name");
    lua_pushinteger(L, (lua_Integer)type->size);
    lua_setfield(L, -2, "size");
    if (type->form != CLUA_CTYPE_NUMBERS) return;
    lua_pushstring(L, clua_dtypes[type->dtype].name);
    lua_setfield(L, -2, "dtype");
    lua_pushinteger(L, type->lanes);
    lua_setfield(L, -2, "lanes");
}

/* Reads a clua.core.CType. */
static clua_ctype check_ctype(lua_State *L, int index) {
    clua_ctype type = {0};
    luaL_checktype(L, index, LUA_TTABLE);
    lua_getfield(L, index, "name");
    if (!clua_ctype_find(luaL_checkstring(L, -1), &type)) type.size = clua_option_count(L, index, "size", 0);
    lua_pop(L, 1);
    return type;
}

/* core.ctype(name) */
static int find_ctype(lua_State *L) {
    clua_ctype type;
    if (!clua_ctype_find(clua_check_string(L, 1, "a type", NULL), &type)) return 0;
    clua_push_ctype(L, &type);
    return 1;
}

/* core.pack(type, value, what) */
static int pack(lua_State *L) {
    clua_ctype type = check_ctype(L, 1);
    clua_lanes room;
    clua_error error;
    const void *bytes = clua_to_value(L, 2, &type, &room, &error);
    if (!bytes) clua_raise(L, "%s %s", lua_tostring(L, 3), error.message);
    lua_pushlstring(L, bytes, type.size);
    return 1;
}

/* core.unpack(type, bytes, offset) */
static int unpack(lua_State *L) {
    clua_ctype type = check_ctype(L, 1);
    size_t length, offset = clua_check_count(L, 3, "offset");
    const char *bytes = luaL_checklstring(L, 2, &length);
    luaL_argcheck(L, offset + type.size <= length, 3, "past the end");
    if (type.lanes > 1) lua_createtable(L, type.lanes, 0);
    for (int lane = 0; lane < type.lanes; lane++, offset += clua_dtypes[type.dtype].size) {
        clua_push_scalar(L, clua_scalar_load(type.dtype, bytes + offset));
        if (type.lanes > 1) lua_rawseti(L, -2, lane + 1);
    }
    return 1;
}

/* core.context_of(value, what) */
static int context_of(lua_State *L) {
    clua_error error;
    const clua_array *array = clua_to_memory(L, 1, &(clua_ctype){0}, false, &error);
    if (!array) clua_raise(L, "%s %s", lua_tostring(L, 2), error.message);
    clua_push_context(L, clua_array_context(array));
    return 1;
}

/* core.pointee(type, value, written, what, context) */
static int pointee(lua_State *L) {
    clua_ctype type = check_ctype(L, 1);
    clua_error error;
    const clua_array *array = clua_to_memory(L, 2, &type, lua_toboolean(L, 3), &error);
    if (!array) clua_raise(L, "%s %s", lua_tostring(L, 4), error.message);
    if (clua_array_context(array) != clua_check_context(L, 5))
        clua_raise(L, "%s is given memory of another context than the first array's", lua_tostring(L, 4));
    size_t size = type.size ? type.size : clua_dtypes[array->dtype].size;
    size_t alignment = type.size ? size & -size : sizeof(clua_lanes);
    lua_pushinteger(L, (lua_Integer)(clua_array_bytes(array) / size));
    lua_pushboolean(L, clua_layout_is_contiguous(&array->layout) &&
                           clua_array_byte_offset(array) % alignment == 0);
    return 2;
}

void clua_open_value(lua_State *L) {
    static const clua_function private[] = {{"ctype", find_ctype, 1, 0}, {"pack", pack, 3, 0},
                                            {"unpack", unpack, 3, 0},    {"context_of", context_of, 2, 0},
                                            {"pointee", pointee, 5, 0},  {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
