#include "core/nested.h"

#include "argument.h"
#include "exec/compose.h"
#include "exec/pending.h"
#include "exec/read.h"
#include "graph/promote.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "objects/context.h"
#include "state.h"
#include "tracing.h"

#include <inttypes.h>
#include <stdio.h>

/* One walk checks the table and finds its dtype; a second, with `out` set, converts it. */
typedef struct {
    clua_shape shape;
    int64_t place[CLUA_MAX_AXES];
    clua_promotion promotion;
    clua_context *context; /* of an array among the entries */
    clua_dtype dtype;
    unsigned char *out;
} walk;

/* Follows the first entries down. */
static clua_shape find_shape(lua_State *L, int index, bool *starts_with_number) {
    clua_shape shape = {0};
    lua_pushvalue(L, index);
    while (clua_is_table(L, -1)) {
        if (shape.ndim == CLUA_MAX_AXES) clua_raise(L, "an array has at most %d axes", CLUA_MAX_AXES);
        shape.lengths[shape.ndim++] = (int64_t)lua_rawlen(L, -1);
        lua_rawgeti(L, -1, 1);
        lua_remove(L, -2);
    }
    const clua_array *inner = clua_test_array(L, -1);
    for (int axis = 0; inner && axis < inner->layout.shape.ndim; axis++) {
        if (shape.ndim == CLUA_MAX_AXES) clua_raise(L, "an array has at most %d axes", CLUA_MAX_AXES);
        shape.lengths[shape.ndim++] = inner->layout.shape.lengths[axis];
    }
    *starts_with_number = lua_type(L, -1) == LUA_TNUMBER;
    lua_pop(L, 1);

    /* Tables that share their rows can promise more than any walk would finish. */
    const double most = 0x1p33;
    double entries = 1;
    for (int axis = 0; axis < shape.ndim && shape.lengths[axis]; axis++)
        entries *= (double)shape.lengths[axis];
    if (entries > most)
        clua_raise(L, "a table of shape %s is too large: the limit is 2^33 entries",
                   clua_shape_format(&shape).text);
    return shape;
}

_Noreturn static void refuse_entry(lua_State *L, const walk *self, int depth) {
    char place[CLUA_MAX_AXES * 22 + 1] = "";
    for (int axis = 0, used = 0; axis < depth; axis++)
        used += snprintf(place + used, sizeof place - (size_t)used, "[%" PRId64 "]", self->place[axis]);
    const clua_array *array = clua_test_array(L, -1);
    const char *found =
        array ? lua_pushfstring(L, "an array of shape %s", clua_shape_format(&array->layout.shape).text)
        : clua_is_table(L, -1) ? lua_pushfstring(L, "a table of %I", (lua_Integer)lua_rawlen(L, -1))
                               : clua_describe(L, -1);
    if (depth == self->shape.ndim)
        clua_raise(L, "entry %s of the table should be a number, got %s", place, found);
    clua_raise(L, "the table is ragged: entry %s should hold %" PRId64 " entries, got %s", place,
               self->shape.lengths[depth], found);
}

static void take_scalar(lua_State *L, walk *self, clua_scalar value) {
    if (!self->out) {
        clua_promotion_add_weak(&self->promotion, value.kind);
        return;
    }
    clua_error error;
    if (!clua_scalar_check(value, self->dtype, &error)) clua_raise(L, "%s", error.message);
    clua_scalar_store(value, self->dtype, self->out);
    self->out += clua_dtypes[self->dtype].size;
}

static void take_array(lua_State *L, walk *self, const clua_array *array, int depth) {
    bool fits = array->layout.shape.ndim == self->shape.ndim - depth;
    for (int axis = depth; fits && axis < self->shape.ndim; axis++)
        fits = array->layout.shape.lengths[axis - depth] == self->shape.lengths[axis];
    if (!fits) refuse_entry(L, self, depth);
    clua_promotion_add(&self->promotion, array->dtype);
    if (!self->context) self->context = clua_array_context(array);
    if (!self->out) return;

    clua_array *cast = clua_push_array(L, clua_array_context(array));
    clua_error error = {0};
    while (!clua_array_cast(array, self->dtype, cast, &error)) clua_recover(L, &error);
    while (!clua_array_download(cast, self->out, &error)) clua_recover(L, &error);
    self->out += clua_array_bytes(cast);
    clua_object_free(L, -1);
    lua_pop(L, 1);
}

/* The value is on the top of the stack. */
static void take(lua_State *L, walk *self, int depth) {
    clua_scalar value;
    const clua_array *array = NULL;
    if (depth == self->shape.ndim && clua_test_scalar(L, -1, &value)) {
        take_scalar(L, self, value);
    } else if ((array = clua_test_array(L, -1))) {
        take_array(L, self, array, depth);
    } else {
        if (depth == self->shape.ndim || !clua_is_table(L, -1) ||
            (int64_t)lua_rawlen(L, -1) != self->shape.lengths[depth])
            refuse_entry(L, self, depth);
        for (self->place[depth] = 1; self->place[depth] <= self->shape.lengths[depth]; self->place[depth]++) {
            lua_rawgeti(L, -1, self->place[depth]);
            take(L, self, depth + 1);
            lua_pop(L, 1);
        }
    }
}

static void take_all(lua_State *L, walk *self, int index) {
    luaL_checkstack(L, CLUA_MAX_AXES + LUA_MINSTACK, NULL);
    lua_pushvalue(L, index);
    take(L, self, 0);
    lua_pop(L, 1);
}

/* Looking at every key of a long list would slow it, so only those of a misplaced option are sought. */
static void refuse_named_keys(lua_State *L, int index) {
    static const char *const options[] = {"dtype", "context"};
    for (size_t k = 0; k < CLUA_COUNT(options); k++)
        if (clua_option_push(L, index, options[k]))
            clua_raise(L, "expected a list, got a table with the key '%s': options go in a table after it",
                       options[k]);
    if (lua_rawlen(L, index) > 0) return;
    lua_pushnil(L);
    if (lua_next(L, index))
        clua_raise(L, "expected a list, got a table with the key %s", clua_describe(L, -2));
}

clua_dtype clua_default_dtype(lua_State *L, clua_kind kind) {
    return clua_scalar_dtype(kind, clua_current_settings(L)->prefers_doubles);
}

static walk survey(lua_State *L, int index) {
    refuse_named_keys(L, index);
    walk self = {.shape = find_shape(L, index, &(bool){false}),
                 .promotion.prefers_doubles = clua_current_settings(L)->prefers_doubles};
    take_all(L, &self, index);
    clua_error error;
    if (!clua_promotion_result(self.promotion, &self.dtype, &error)) clua_raise(L, "%s", error.message);
    if (clua_shape_size(&self.shape) == 0 && !self.context)
        self.dtype = clua_default_dtype(L, CLUA_KIND_FLOAT);
    return self;
}

clua_dtype clua_table_dtype(lua_State *L, int index) {
    return survey(L, lua_absindex(L, index)).dtype;
}

static clua_array *push_expression(lua_State *L, int index, clua_context *context, clua_dtype dtype) {
    lua_pushvalue(L, index);
    lua_pushstring(L, clua_dtypes[dtype].name);
    clua_push_context(L, context);
    clua_tracing_call(L, "assemble", 3);
    return clua_check_array(L, -1);
}

static void check_room(lua_State *L, const clua_context *context, const clua_shape *shape, clua_dtype dtype) {
    size_t bytes = (size_t)clua_shape_size(shape) * clua_dtypes[dtype].size;
    clua_error error;
    error.retried = false;
    while (!clua_pool_check_size(context, bytes, &error)) clua_recover(L, &error);
}

/* A long table takes a while even to survey. Lua's numbers become no narrower dtype than float32 unasked. */
static void refuse_early(lua_State *L, int index, const clua_context *context, clua_dtype dtype) {
    enum { LONG_TABLE = 1 << 20 };
    bool starts_with_number;
    clua_shape shape = find_shape(L, index, &starts_with_number);
    if (starts_with_number && clua_shape_size(&shape) >= LONG_TABLE)
        check_room(L, context ? context : clua_current_context(L), &shape,
                   dtype == CLUA_DTYPES ? CLUA_FLOAT32 : dtype);
}

static clua_array *push_from_table(lua_State *L, int index, clua_context *context, clua_dtype dtype) {
    refuse_early(L, index, context, dtype);
    walk self = survey(L, index);
    if (dtype != CLUA_DTYPES) self.dtype = dtype;
    if (!context) context = self.context ? self.context : clua_current_context(L);
    if (self.context && clua_is_tracing(L)) return push_expression(L, index, context, self.dtype);
    clua_push_context(L, context); /* keeps it alive, whatever a finalizer does to the table */
    check_room(L, context, &self.shape, self.dtype);
    unsigned char *elements =
        lua_newuserdatauv(L, (size_t)clua_shape_size(&self.shape) * clua_dtypes[self.dtype].size, 0);
    self.out = elements;
    take_all(L, &self, index);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_upload(context, self.dtype, &self.shape, elements, result, &error))
        clua_recover(L, &error);
    lua_replace(L, -3);
    lua_pop(L, 1);
    return result;
}

static clua_array *push_from_scalar(lua_State *L, clua_scalar value, clua_context *context,
                                    clua_dtype dtype) {
    if (!context) context = clua_current_context(L);
    if (dtype == CLUA_DTYPES) dtype = clua_default_dtype(L, value.kind);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_full(context, dtype, &(clua_shape){0}, value, result, &error)) clua_recover(L, &error);
    return result;
}

clua_array *clua_coerce_array(lua_State *L, int index, clua_context *context, clua_dtype dtype) {
    index = lua_absindex(L, index);
    clua_array *array = clua_test_array(L, index);
    if (array) return array;
    clua_scalar value;
    if (clua_is_table(L, index))
        array = push_from_table(L, index, context, dtype);
    else if (clua_test_scalar(L, index, &value))
        array = push_from_scalar(L, value, context, dtype);
    else
        clua_raise(L, "expected an array, a table or a number, got %s", clua_describe(L, index));
    lua_replace(L, index);
    return array;
}
