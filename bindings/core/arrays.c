#include "core/arrays.h"

#include "argument.h"
#include "collector.h"
#include "core/nested.h"
#include "exec/compose.h"
#include "exec/evaluate.h"
#include "exec/pending.h"
#include "exec/read.h"
#include "exec/write.h"
#include "module.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "objects/context.h"
#include "state.h"
#include "text.h"

static int push_copy(lua_State *L, const clua_array *array, clua_dtype dtype, clua_context *context) {
    clua_error error = {0};
    if (context != clua_array_context(array)) {
        clua_array *moved = clua_push_array(L, context);
        while (!clua_array_transfer(array, context, moved, &error)) clua_recover(L, &error);
        if (dtype == array->dtype) return 1;
        array = moved;
    }
    clua_array *result = clua_push_array(L, context);
    while (!clua_array_cast(array, dtype, result, &error)) clua_recover(L, &error);
    return 1;
}

static int copy(lua_State *L) {
    const clua_array *array = clua_coerce_array(L, 1, NULL, CLUA_DTYPES);
    return push_copy(L, array, array->dtype, clua_array_context(array));
}

static int astype(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    return push_copy(L, array, clua_check_dtype(L, 2), clua_array_context(array));
}

static int to(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    return push_copy(L, array, array->dtype, clua_check_context(L, 2));
}

/* The option `context`, else that of the array at `index`, if it is one. */
static clua_context *choose_context(lua_State *L, int options, int index) {
    const clua_array *array = clua_test_array(L, index);
    if (clua_option_push(L, options, "context")) return clua_check_context(L, -1);
    return array ? clua_array_context(array) : NULL;
}

static int array(lua_State *L) {
    lua_settop(L, 2);
    clua_check_options(L, 2, "dtype context");
    const clua_array *given = clua_test_array(L, 1);
    clua_context *context = choose_context(L, 2, 1);
    if (given) return push_copy(L, given, clua_option_dtype(L, 2, given->dtype), context);
    clua_coerce_array(L, 1, context, clua_option_dtype(L, 2, CLUA_DTYPES));
    lua_settop(L, 1);
    return 1;
}

static int empty(lua_State *L) {
    clua_shape shape = clua_check_shape(L, 1);
    clua_check_options(L, 2, "dtype context");
    clua_dtype dtype = clua_option_dtype(L, 2, clua_default_dtype(L, CLUA_KIND_FLOAT));
    clua_context *context = clua_option_context(L, 2);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_empty(context, dtype, &shape, result, &error)) clua_recover(L, &error);
    return 1;
}

static int full(lua_State *L) {
    lua_settop(L, 3);
    clua_shape shape = clua_check_shape(L, 1);
    clua_check_options(L, 3, "dtype context");
    clua_context *context = choose_context(L, 3, 2);
    if (!context) context = clua_current_context(L);
    clua_scalar value = {0};
    const clua_array *pattern = NULL;
    if (!clua_test_scalar(L, 2, &value))
        pattern = clua_coerce_array(L, 2, context, clua_option_dtype(L, 3, CLUA_DTYPES));
    clua_dtype dtype = clua_option_dtype(L, 3, pattern ? pattern->dtype : clua_default_dtype(L, value.kind));
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_full(context, dtype, &shape, value, result, &error)) clua_recover(L, &error);
    int top = lua_gettop(L);
    if (pattern) clua_assign_value(L, result, 2);
    lua_settop(L, top);
    return 1;
}

void clua_assign_value(lua_State *L, const clua_array *target, int index) {
    if (clua_array_bytes(target) < target->storage->size)
        clua_thin_out_readers(L, target->storage, clua_array_bytes(target));
    bool is_temporary = !clua_test_array(L, index);
    clua_pace_collector(L, clua_array_context(target));
    const clua_array *source = clua_coerce_array(L, index, clua_array_context(target), target->dtype);
    clua_error error = {0};
    while (!clua_array_assign(target, source, &error)) clua_recover(L, &error);
    if (is_temporary) clua_object_free(L, index);
}

static int assign(lua_State *L) {
    lua_settop(L, 2);
    clua_assign_value(L, clua_check_array(L, 1), 2);
    lua_settop(L, 1);
    return 1;
}

enum { FEW_ARRAYS = 16 };

/* Lists the arrays among the arguments, in `few` or in a userdata that it pushes. Numbers pass, since a
 * reduction may give either. */
static const clua_array **list_arrays(lua_State *L, const clua_array **few, size_t *count) {
    int given = lua_gettop(L);
    const clua_array **arrays =
        given > FEW_ARRAYS ? lua_newuserdatauv(L, (size_t)given * sizeof *few, 0) : few;
    *count = 0;
    for (int index = 1; index <= given; index++)
        if (!clua_test_scalar(L, index, &(clua_scalar){0})) arrays[(*count)++] = clua_check_array(L, index);
    return arrays;
}

static int eval(lua_State *L) {
    int given = lua_gettop(L);
    size_t count;
    const clua_array *few[FEW_ARRAYS], **arrays = list_arrays(L, few, &count);
    if (count) clua_pace_collector(L, clua_array_context(arrays[0]));
    clua_error error;
    error.retried = false;
    while (!clua_array_evaluate_all(arrays, count, &error)) clua_recover(L, &error);
    lua_settop(L, given);
    return given;
}

/* `explain` and `plan`. The tag says whether it gives source. */
static int describe(lua_State *L) {
    size_t count;
    const clua_array *few[FEW_ARRAYS], **arrays = list_arrays(L, few, &count);
    if (count == 0) clua_check_array(L, 1);
    clua_text *text = clua_push_text(L);
    clua_error error = {0};
    while (!clua_array_describe_all(arrays, count, clua_function_tag(L), text, &error)) {
        clua_text_free(text);
        clua_recover(L, &error);
    }
    lua_pushlstring(L, text->data, text->length);
    clua_text_free(text);
    return 1;
}

void clua_open_arrays(lua_State *L) {
    static const clua_function functions[] = {{"array", array, 2, 0},
                                              {"empty", empty, 2, 0},
                                              {"full", full, 3, 0},
                                              {"explain", describe, CLUA_ANY_COUNT, true},
                                              {"plan", describe, CLUA_ANY_COUNT, false},
                                              {0}};
    static const clua_function methods[] = {
        {"to", to, 2, 0}, {"assign", assign, 2, 0}, {"fill", assign, 2, 0}, {0}};
    static const clua_function both[] = {
        {"copy", copy, 1, 0}, {"astype", astype, 2, 0}, {"eval", eval, CLUA_ANY_COUNT, 0}, {0}};
    clua_class_extend(L, &clua_array_class, &(clua_class){.methods = methods});
    clua_function_set_all(L, CLUA_PUBLIC, functions);
    clua_array_publish(L, both);
}
