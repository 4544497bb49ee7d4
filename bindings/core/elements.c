#include "core/elements.h"

#include "argument.h"
#include "bytes.h"
#include "collector.h"
#include "exec/read.h"
#include "module.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "objects/context.h"
#include "state.h"

#include <limits.h>

static void download(lua_State *L, const clua_array *array, void *elements) {
    clua_pace_collector(L, clua_array_context(array));
    clua_error error = {0};
    while (!clua_array_download(array, elements, &error)) clua_recover(L, &error);
}

/* Pushes the array, evaluated and contiguous. A view too large for the device is refused before the host
 * takes any memory for it. */
static const clua_array *push_contiguous(lua_State *L, const clua_array *array) {
    clua_array *packed = clua_push_array(L, clua_array_context(array));
    clua_error error = {0};
    while (!clua_array_contiguous(array, packed, &error)) clua_recover(L, &error);
    return packed;
}

/* Pushes a userdata of the elements, in row-major order. */
static const unsigned char *push_elements(lua_State *L, const clua_array *array) {
    const clua_array *packed = push_contiguous(L, array);
    void *elements = lua_newuserdatauv(L, clua_array_bytes(array), 0);
    download(L, packed, elements);
    clua_object_free(L, -2);
    lua_remove(L, -2);
    return elements;
}

void clua_push_element(lua_State *L, const clua_array *array) {
    unsigned char element[16];
    download(L, array, element);
    clua_push_scalar(L, clua_scalar_load(array->dtype, element));
}

static int item(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    if (clua_shape_size(&array->layout.shape) != 1)
        clua_raise(L, "expected one element, got shape %s", clua_shape_format(&array->layout.shape).text);
    clua_push_element(L, array);
    return 1;
}

/* Returns the element after those that it took. */
static const unsigned char *push_nested(lua_State *L, const clua_array *array, int axis,
                                        const unsigned char *next) {
    if (axis == array->layout.shape.ndim) {
        clua_push_scalar(L, clua_scalar_load(array->dtype, next));
        return next + clua_dtypes[array->dtype].size;
    }
    int64_t length = array->layout.shape.lengths[axis];
    lua_createtable(L, (int)length, 0);
    for (int64_t k = 1; k <= length; k++) {
        next = push_nested(L, array, axis + 1, next);
        lua_rawseti(L, -2, k);
    }
    return next;
}

static int totable(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    const clua_shape *shape = &array->layout.shape;
    int64_t entries = 1;
    for (int axis = 0; axis < shape->ndim && shape->lengths[axis]; axis++) entries *= shape->lengths[axis];
    if (entries > INT_MAX)
        clua_raise(L, "shape %s is too large for a table: the limit is 2^31 - 1 entries",
                   clua_shape_format(shape).text);
    push_nested(L, array, 0, push_elements(L, array));
    return 1;
}

static int tobytes(lua_State *L) {
    const clua_array *packed = push_contiguous(L, clua_check_array(L, 1));
    clua_push_bytes(L, packed->storage->block, clua_array_byte_offset(packed), clua_array_bytes(packed),
                    (clua_order){0});
    clua_raise_faults(L, clua_array_context(packed));
    clua_object_free(L, 2);
    return 1;
}

/* frombytes(s, dtype[, shape][, options]) */
static int frombytes(lua_State *L) {
    lua_settop(L, 4);
    if (lua_isnil(L, 4) && clua_is_options(L, 3)) lua_insert(L, 3);
    size_t bytes = 0;
    const char *elements = clua_check_string(L, 1, "the data", &bytes);
    clua_dtype dtype = clua_check_dtype(L, 2);
    size_t size = clua_dtypes[dtype].size;
    if (bytes % size)
        clua_raise(L, "%zu bytes are not a whole number of %s elements", bytes, clua_dtypes[dtype].name);
    clua_shape shape = lua_isnil(L, 3) ? (clua_shape){1, {(int64_t)(bytes / size)}} : clua_check_shape(L, 3);
    if ((size_t)clua_shape_size(&shape) * size != bytes)
        clua_raise(L, "shape %s of %s takes %zu bytes, got %zu", clua_shape_format(&shape).text,
                   clua_dtypes[dtype].name, (size_t)clua_shape_size(&shape) * size, bytes);
    clua_check_options(L, 4, "context");
    clua_context *context = clua_option_context(L, 4);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_upload(context, dtype, &shape, elements, result, &error)) clua_recover(L, &error);
    return 1;
}

/* Its upvalues are the elements of a 1-D array or nil, and the array. */
static int next_entry(lua_State *L) {
    const clua_array *array = clua_check_array(L, lua_upvalueindex(2));
    const unsigned char *elements = lua_touserdata(L, lua_upvalueindex(1));
    lua_Integer done = lua_tointeger(L, 2);
    if (done < 0 || done >= array->layout.shape.lengths[0]) return 0;
    lua_pushinteger(L, done + 1);
    if (elements)
        clua_push_scalar(
            L, clua_scalar_load(array->dtype, elements + (size_t)done * clua_dtypes[array->dtype].size));
    else
        lua_geti(L, lua_upvalueindex(2), done + 1);
    return 2;
}

static int pairs(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    if (array->layout.shape.ndim == 0) clua_raise(L, "an array with no axes has no entries: use item()");
    if (array->layout.shape.ndim == 1)
        push_elements(L, array);
    else
        lua_pushnil(L);
    lua_pushvalue(L, 1);
    lua_pushcclosure(L, next_entry, 2);
    return 1;
}

/* Only what stands for a number has an order. The tag is Lua's for the comparison. */
static int compare(lua_State *L) {
    for (int index = 1; index <= 2; index++) {
        const clua_array *array = clua_test_array(L, index);
        if (array && !array->is_number)
            clua_raise(L, "Lua's < <= > >= cannot give an array: use a:lt(b), a:le(b), a:gt(b) or a:ge(b)");
    }
    for (int index = 1; index <= 2; index++) {
        const clua_array *array = clua_test_array(L, index);
        if (array) clua_push_element(L, array), lua_replace(L, index);
    }
    lua_pushboolean(L, lua_compare(L, 1, 2, clua_function_tag(L)));
    return 1;
}

void clua_open_elements(lua_State *L) {
    static const clua_function functions[] = {{"frombytes", frombytes, 4, 0}, {0}};
    static const clua_function methods[] = {
        {"item", item, 1, 0}, {"totable", totable, 1, 0}, {"tobytes", tobytes, 1, 0}, {0}};
    static const clua_function metamethods[] = {
        {"__lt", compare, 2, LUA_OPLT}, {"__le", compare, 2, LUA_OPLE}, {"__pairs", pairs, 1, 0}, {0}};
    clua_function_set_all(L, CLUA_PUBLIC, functions);
    clua_class_extend(L, &clua_array_class, &(clua_class){.methods = methods, .metamethods = metamethods});
}
