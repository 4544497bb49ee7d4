#include "objects/array.h"

#include "argument.h"
#include "collector.h"
#include "loader.h"
#include "module.h"
#include "objects/context.h"

clua_array *clua_push_array(lua_State *L, clua_context *context) {
    clua_pace_collector(L, context);
    return clua_object_push(L, &clua_array_class);
}

clua_array *clua_push_view(lua_State *L, const clua_array *array, clua_dtype dtype,
                           const clua_layout *layout) {
    clua_array *view = clua_object_push(L, &clua_array_class);
    clua_error error;
    if (!clua_array_restride(array, dtype, layout, view, &error)) clua_raise(L, "%s", error.message);
    return view;
}

/* A finalizer or a debug hook can get hold of an array that a failed call never filled. */
clua_array *clua_test_array(lua_State *L, int index) {
    clua_array *array = clua_object_test(L, index, &clua_array_class);
    if (array && !array->storage) clua_raise(L, "this array has been freed");
    return array;
}

clua_array *clua_check_array(lua_State *L, int index) {
    clua_array *array = clua_test_array(L, index);
    return array ? array : clua_object_check(L, index, &clua_array_class);
}

enum { SHAPE, DTYPE, NDIM, SIZE, ITEMSIZE, NBYTES, CONTEXT, OFFSET, STRIDES };

static int field(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    const clua_layout *layout = &array->layout;
    switch (clua_function_tag(L)) {
    case SHAPE: clua_push_integers(L, layout->shape.lengths, layout->shape.ndim); break;
    case DTYPE: lua_pushstring(L, clua_dtypes[array->dtype].name); break;
    case NDIM: lua_pushinteger(L, layout->shape.ndim); break;
    case SIZE: lua_pushinteger(L, clua_shape_size(&layout->shape)); break;
    case ITEMSIZE: lua_pushinteger(L, (lua_Integer)clua_dtypes[array->dtype].size); break;
    case NBYTES: lua_pushinteger(L, (lua_Integer)clua_array_bytes(array)); break;
    case CONTEXT: clua_push_context(L, clua_array_context(array)); break;
    case OFFSET: lua_pushinteger(L, layout->offset); break;
    default: clua_push_integers(L, layout->strides, layout->shape.ndim); break;
    }
    return 1;
}

static int length(lua_State *L) {
    const clua_shape *shape = &clua_check_array(L, 1)->layout.shape;
    if (shape->ndim == 0) clua_raise(L, "an array with no axes has no length: use item()");
    lua_pushinteger(L, shape->lengths[0]);
    return 1;
}

static int to_string(lua_State *L) {
    return clua_delegate(L, "clua.array.format", "array");
}

static void release(void *array) {
    clua_array_release(array);
}

static const clua_function fields[] = {{"shape", field, 1, SHAPE},       {"dtype", field, 1, DTYPE},
                                       {"ndim", field, 1, NDIM},         {"size", field, 1, SIZE},
                                       {"itemsize", field, 1, ITEMSIZE}, {"nbytes", field, 1, NBYTES},
                                       {"context", field, 1, CONTEXT},   {"offset", field, 1, OFFSET},
                                       {"strides", field, 1, STRIDES},   {0}};

static const clua_function metamethods[] = {{"__len", length, 2, 0}, {"__tostring", to_string, 1, 0}, {0}};

const clua_class clua_array_class = {.name = "array",
                                     .size = sizeof(clua_array),
                                     .release = release,
                                     .fields = fields,
                                     .metamethods = metamethods};

void clua_array_publish(lua_State *L, const clua_function *functions) {
    lua_getfield(L, CLUA_PRIVATE, "methods");
    lua_getfield(L, -1, clua_array_class.name);
    for (; functions->name; functions++) {
        clua_function_push(L, functions);
        lua_pushvalue(L, -1);
        lua_setfield(L, CLUA_PUBLIC, functions->name);
        lua_setfield(L, -2, functions->name);
    }
    lua_pop(L, 2);
}

void clua_open_array(lua_State *L) {
    clua_class_register(L, &clua_array_class);
}
