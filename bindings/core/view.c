/* Views that change an array's shape or the order of its axes, the nodes that rearrange one, and the shape
 * helpers of lua/clua/. */
#include "argument.h"
#include "core/nested.h"
#include "exec/compose.h"
#include "module.h"
#include "objects/array.h"
#include "objects/context.h"
#include "state.h"

#include <inttypes.h>
#include <string.h>

/* Fills in a length of -1. False if no shape like that has `size` elements. */
static bool complete_shape(clua_shape *shape, int64_t size) {
    int open = 0;
    while (open < shape->ndim && shape->lengths[open] != -1) open++;
    if (open < shape->ndim) shape->lengths[open] = 1;
    clua_error ignored;
    if (!clua_shape_check(shape, &ignored)) return false;
    int64_t known = clua_shape_size(shape);
    if (open < shape->ndim && known) shape->lengths[open] = size / known;
    return clua_shape_size(shape) == size && (open == shape->ndim || known);
}

static int reshape(lua_State *L) {
    lua_settop(L, 2);
    const clua_array *array = clua_coerce_array(L, 1, NULL, CLUA_DTYPES);
    clua_shape given = clua_check_integers(L, 2, "shape"), shape = given;
    if (!complete_shape(&shape, clua_shape_size(&array->layout.shape)))
        clua_raise(L, "shape %s cannot hold the %" PRId64 " elements of %s", clua_shape_format(&given).text,
                   clua_shape_size(&array->layout.shape), clua_shape_format(&array->layout.shape).text);
    clua_array *result = clua_push_array(L, clua_array_context(array));
    clua_error error = {0};
    while (!clua_array_reshape(array, &shape, result, &error)) clua_recover(L, &error);
    return 1;
}

static void check_order(lua_State *L, int index, int ndim, int *order) {
    clua_shape axes = clua_check_integers(L, index, "axes");
    unsigned seen = 0;
    for (int k = 0; k < axes.ndim; k++) {
        int64_t axis = axes.lengths[k] < 0 ? axes.lengths[k] + ndim : axes.lengths[k] - 1;
        if (axis < 0 || axis >= ndim) continue;
        order[k] = (int)axis;
        seen |= 1U << axis;
    }
    if (axes.ndim != ndim || seen + 1 != 1U << ndim)
        clua_raise(L, "axes %s are not an ordering of 1 to %d", clua_shape_format(&axes).text, ndim);
}

/* The axes come as a list, or as the option of that name. */
static int transpose(lua_State *L) {
    lua_settop(L, 2);
    const clua_array *array = clua_coerce_array(L, 1, NULL, CLUA_DTYPES);
    clua_layout layout = array->layout;
    int ndim = layout.shape.ndim, order[CLUA_MAX_AXES];
    for (int k = 0; k < ndim; k++) order[k] = ndim - 1 - k;
    if (lua_istable(L, 2) && lua_rawlen(L, 2) == 0) {
        clua_check_options(L, 2, "axes");
        if (clua_option_push(L, 2, "axes")) check_order(L, 3, ndim, order);
    } else if (!lua_isnil(L, 2)) {
        check_order(L, 2, ndim, order);
    }
    clua_layout_permute(&layout, order);
    clua_push_view(L, array, array->dtype, &layout);
    return 1;
}

static int broadcast_to(lua_State *L) {
    lua_settop(L, 2);
    const clua_array *array = clua_coerce_array(L, 1, NULL, CLUA_DTYPES);
    clua_shape shape = clua_check_shape(L, 2);
    clua_layout layout = array->layout;
    if (!clua_layout_broadcast(&layout, &shape))
        clua_raise(L, "shape %s does not broadcast to %s", clua_shape_format(&layout.shape).text,
                   clua_shape_format(&shape).text);
    clua_push_view(L, array, array->dtype, &layout)->read_only = true;
    return 1;
}

/* The shape at `index`, and the strides and the offset after it, which default to row-major and 0. */
static clua_layout check_layout(lua_State *L, int index) {
    clua_shape shape = clua_check_shape(L, index);
    clua_layout layout = clua_layout_row_major(&shape);
    if (!lua_isnoneornil(L, index + 1))
        memcpy(layout.strides, clua_check_integers(L, index + 1, "strides").lengths, sizeof layout.strides);
    if (!lua_isnoneornil(L, index + 2)) layout.offset = clua_check_integer(L, index + 2, "offset");
    return layout;
}

/* core.restride(a, shape, strides, offset, dtype) */
static int restride(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    clua_layout layout = check_layout(L, 2);
    clua_push_view(L, array, lua_isnoneornil(L, 5) ? array->dtype : clua_check_dtype(L, 5), &layout);
    return 1;
}

/* core.index(context, shape, strides, offset) */
static int offsets(lua_State *L) {
    clua_context *context = clua_check_context(L, 1);
    clua_layout layout = check_layout(L, 2);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_offsets(context, &layout, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.window(a, shape, firsts, border, around) */
static int window(lua_State *L) {
    static const char *const borders[] = {"constant", "edge", "reflect", "symmetric", "wrap", NULL};
    clua_window wanted = {clua_check_shape(L, 2),
                          .border = (clua_border)luaL_checkoption(L, 4, NULL, borders)};
    memcpy(wanted.firsts, clua_check_integers(L, 3, "firsts").lengths, sizeof wanted.firsts);
    const clua_array *around = wanted.border == CLUA_BORDER_FILL ? clua_check_array(L, 5) : NULL;
    const clua_array *array = clua_check_array(L, 1);
    clua_array *result = clua_push_array(L, clua_array_context(array));
    clua_error error = {0};
    while (!clua_array_window(array, around, &wanted, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.join(shape, axis, ...) */
static int join(lua_State *L) {
    const clua_array *pieces[CLUA_MAX_CALL_OPERANDS];
    clua_shape shape = clua_check_shape(L, 1);
    int axis = (int)clua_check_integer(L, 2, "axis") - 1, count = lua_gettop(L) - 2;
    luaL_argcheck(L, count >= 1 && count <= CLUA_MAX_CALL_OPERANDS, 3, "too many or too few pieces");
    for (int k = 0; k < count; k++) pieces[k] = clua_check_array(L, k + 3);
    clua_array *result = clua_push_array(L, clua_array_context(clua_check_array(L, 3)));
    clua_error error = {0};
    while (!clua_array_join(pieces, count, &shape, axis, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.gather(a, offsets) */
static int gather(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1), *offsets = clua_check_array(L, 2);
    clua_array *result = clua_push_array(L, clua_array_context(array));
    clua_error error = {0};
    while (!clua_array_gather(array, offsets, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.is_pending(a) */
static int is_pending(lua_State *L) {
    const clua_node *node = clua_check_array(L, 1)->storage->pending;
    lua_pushboolean(L, node && node->kind != CLUA_NODE_LOAD);
    return 1;
}

static int push_shape(lua_State *L, clua_shape shape) {
    clua_push_integers(L, shape.lengths, shape.ndim);
    return 1;
}

/* core.broadcast_shape(...) */
static int broadcast_shape(lua_State *L) {
    clua_shape shape = {0};
    clua_error error;
    for (int index = 1; index <= lua_gettop(L); index++)
        if (!clua_shape_broadcast(&shape, &clua_check_array(L, index)->layout.shape, &error))
            clua_raise(L, "%s", error.message);
    return push_shape(L, shape);
}

/* core.integers(value, what) */
static int integers(lua_State *L) {
    return push_shape(L, clua_check_integers(L, 1, clua_check_string(L, 2, "what", NULL)));
}

/* core.shape(value) */
static int checked_shape(lua_State *L) {
    return push_shape(L, clua_check_shape(L, 1));
}

void clua_open_view(lua_State *L) {
    static const clua_function functions[] = {{"reshape", reshape, 2, 0},
                                              {"transpose", transpose, 2, 0},
                                              {"broadcast_to", broadcast_to, 2, 0},
                                              {0}};
    static const clua_function fields[] = {{"T", transpose, 1, 0}, {0}};
    static const clua_function private[] = {{"restride", restride, 5, 0},
                                            {"index", offsets, 4, 0},
                                            {"window", window, 5, 0},
                                            {"join", join, CLUA_ANY_COUNT, 0},
                                            {"gather", gather, 2, 0},
                                            {"is_pending", is_pending, 1, 0},
                                            {"broadcast_shape", broadcast_shape, CLUA_ANY_COUNT, 0},
                                            {"integers", integers, 2, 0},
                                            {"shape", checked_shape, 1, 0},
                                            {0}};
    clua_array_publish(L, functions);
    clua_function_set_all(L, CLUA_PRIVATE, private);
    clua_class_extend(L, &clua_array_class, &(clua_class){.fields = fields});
}
