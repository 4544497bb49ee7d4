/* Indexing by numbers and ranges, which gives views. Keys that are arrays go to lua/clua/array/pick.lua,
 * and selectors with arrays among them to paired.lua. */
#include "argument.h"
#include "core/arrays.h"
#include "core/elements.h"
#include "loader.h"
#include "module.h"
#include "objects/array.h"
#include "tracing.h"

#include <inttypes.h>

/* A view in the making. Its axes from `axis` on are still to be selected from. */
typedef struct {
    clua_layout layout;
    int axis;
    int number; /* of that axis in the whole array, from 1 */
} selection;

static int64_t resolve(int64_t index, int64_t length) {
    return index < 0 ? index + length + 1 : index;
}

/* The position from 0. */
static int64_t check_position(lua_State *L, const selection *self, int64_t index) {
    int64_t length = self->layout.shape.lengths[self->axis], resolved = resolve(index, length);
    if (resolved < 1 || resolved > length)
        clua_raise(L, "%" PRId64 " is out of range for axis %d of length %" PRId64 "%s", index, self->number,
                   length, index == 0 ? ": indices count from 1" : "");
    return resolved - 1;
}

static int64_t check_range_entry(lua_State *L, int range, int entry) {
    lua_rawgeti(L, range, entry);
    int64_t value = clua_check_integer(L, -1, entry == 3 ? "a range's step" : "a range's end");
    lua_pop(L, 1);
    return value;
}

static void select_range(lua_State *L, selection *self, int range) {
    lua_Unsigned entries = lua_rawlen(L, range);
    if (entries != 2 && entries != 3)
        clua_raise(L, "a range is {}, {lo, hi} or {lo, hi, step}, got a table of %llu for axis %d", entries,
                   self->number);
    for (lua_pushnil(L); lua_next(L, range); lua_pop(L, 1))
        if (!lua_isinteger(L, -2))
            clua_raise(L, "a range is {}, {lo, hi} or {lo, hi, step}, got a table with the key %s",
                       clua_describe(L, -2));
    int64_t lo = check_range_entry(L, range, 1), hi = check_range_entry(L, range, 2);
    int64_t step = entries == 3 ? check_range_entry(L, range, 3) : 1;
    int64_t *length = &self->layout.shape.lengths[self->axis], *stride = &self->layout.strides[self->axis];
    if (step == 0) clua_raise(L, "a range's step cannot be 0");
    if (step > 0 ? resolve(lo, *length) > resolve(hi, *length)
                 : resolve(lo, *length) < resolve(hi, *length)) {
        *length = 0;
        return;
    }
    int64_t first = check_position(L, self, lo), last = check_position(L, self, hi);
    self->layout.offset += first * *stride;
    *length = (last - first) / step + 1;
    if (*length > 1) *stride *= step;
}

/* A key that is not a number would otherwise pass for {}. */
static bool is_empty_table(lua_State *L, int index) {
    lua_pushnil(L);
    if (!lua_next(L, index)) return true;
    lua_pop(L, 2);
    return false;
}

static void refuse_boolean(lua_State *L, int index) {
    if (lua_isboolean(L, index))
        clua_raise(L, "a Lua boolean is not an index: == and ~= compare identity, so make a mask with "
                      "a:eq(x) or a:ne(x)");
}

static void select_axis(lua_State *L, selection *self, int selector) {
    refuse_boolean(L, selector);
    if (lua_type(L, selector) == LUA_TNUMBER) {
        int64_t position = check_position(L, self, clua_check_integer(L, selector, "an index"));
        self->layout.offset += position * self->layout.strides[self->axis];
        clua_layout_drop_axis(&self->layout, self->axis);
    } else if (clua_is_table(L, selector)) {
        if (!is_empty_table(L, selector)) select_range(L, self, selector);
        self->axis++;
    } else {
        clua_raise(L, "expected a number, a range or an array for axis %d, got %s", self->number,
                   clua_describe(L, selector));
    }
    self->number++;
}

static void refuse_surplus(lua_State *L, const clua_array *array, lua_Unsigned count) {
    if (count > (lua_Unsigned)array->layout.shape.ndim)
        clua_raise(L, "%llu indices are too many for shape %s", count,
                   clua_shape_format(&array->layout.shape).text);
}

/* The selectors are the stack's values from `first` on. Pops them. The result borrows the array's storage. */
static clua_array select_all(lua_State *L, const clua_array *array, int first) {
    int last = lua_gettop(L);
    refuse_surplus(L, array, (lua_Unsigned)last + 1 - (lua_Unsigned)first);
    selection self = {array->layout, 0, 1};
    for (int selector = first; selector <= last; selector++) select_axis(L, &self, selector);
    lua_settop(L, first - 1);
    if (clua_shape_size(&self.layout.shape) == 0) self.layout.offset = 0;
    return (clua_array){array->storage, array->dtype, self.layout, .read_only = array->read_only};
}

/* Replaces the key, on the top of the stack, by its selectors. */
static void unpack_key(lua_State *L, const clua_array *array) {
    int key = lua_gettop(L);
    if (!clua_is_table(L, key)) return;
    lua_Unsigned count = 0;
    for (lua_pushnil(L); lua_next(L, key); lua_pop(L, 1)) refuse_surplus(L, array, ++count);
    for (lua_Unsigned k = 1; k <= count; k++) lua_rawgeti(L, key, (lua_Integer)k);
    lua_remove(L, key);
}

static bool has_array_from(lua_State *L, int first) {
    for (int selector = lua_gettop(L); selector >= first; selector--)
        if (clua_test_array(L, selector)) return true;
    return false;
}

static int push_selected(lua_State *L, const clua_array *selected) {
    bool is_element = selected->layout.shape.ndim == 0;
    if (is_element && !clua_is_tracing(L)) {
        clua_push_element(L, selected);
        return 1;
    }
    clua_push_view(L, selected, selected->dtype, &selected->layout);
    if (is_element) clua_tracing_call(L, "element", 1);
    return 1;
}

/* The array, and then its selectors. */
static int slice(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    if (has_array_from(L, 2)) return clua_delegate(L, "clua.array.paired", "get");
    clua_array selected = select_all(L, array, 2);
    return push_selected(L, &selected);
}

static bool is_just_past_end(lua_State *L, const clua_array *array, int key) {
    const clua_shape *shape = &array->layout.shape;
    return shape->ndim > 0 && lua_type(L, key) == LUA_TNUMBER &&
           lua_tointeger(L, key) == shape->lengths[0] + 1;
}

static int get(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    if (lua_type(L, 2) == LUA_TSTRING && array->is_number)
        return clua_delegate(L, "clua.functions.tracing", "field");
    if (lua_type(L, 2) == LUA_TSTRING || is_just_past_end(L, array, 2)) return 0;
    if (clua_test_array(L, 2)) return clua_delegate(L, "clua.array.pick", "get");
    unpack_key(L, array);
    return slice(L);
}

static int set(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    if (lua_type(L, 2) == LUA_TSTRING)
        clua_raise(L, "cannot set %s: the fields of an array are read-only", clua_describe(L, 2));
    if (clua_test_array(L, 2)) return clua_delegate(L, "clua.array.pick", "set");
    lua_insert(L, 2); /* the value goes before the key */
    unpack_key(L, array);
    if (has_array_from(L, 3)) return clua_delegate(L, "clua.array.paired", "set");
    clua_array selected = select_all(L, array, 3);
    if (!clua_is_tracing(L)) {
        clua_assign_value(L, &selected, 2);
        return 0;
    }
    clua_push_view(L, &selected, selected.dtype, &selected.layout);
    lua_pushvalue(L, 2);
    clua_tracing_call(L, "assign", 2);
    return 0;
}

void clua_open_index(lua_State *L) {
    static const clua_function methods[] = {{"slice", slice, CLUA_ANY_COUNT, 0}, {0}};
    clua_class_extend(L, &clua_array_class, &(clua_class){.methods = methods, .index = get, .newindex = set});
}
