#include "dataset.h"

#include "argument.h"
#include "exec/read.h"
#include "objects/array.h"
#include "objects/complex.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

void clua_recover_file(lua_State *L, const char *path, clua_error *error) {
    if (!error->out_of_memory || error->retried) clua_raise(L, "%.4096s: %s", path, error->message);
    clua_recover(L, error);
}

/* Replaces the array on top, which has its axes reversed, by the row-major array that it stands for. */
static void transpose_top(lua_State *L, const char *path, clua_array *reversed) {
    int order[CLUA_MAX_AXES], ndim = reversed->layout.shape.ndim;
    for (int axis = 0; axis < ndim; axis++) order[axis] = ndim - 1 - axis;
    clua_layout_permute(&reversed->layout, order);
    clua_array *result = clua_push_array(L, clua_array_context(reversed));
    clua_error error = {0};
    while (!clua_array_contiguous(reversed, result, &error)) clua_recover_file(L, path, &error);
    clua_object_free(L, -2);
    lua_remove(L, -2);
}

static void push_uploaded(lua_State *L, clua_dataset *data, const clua_destination *to) {
    clua_shape shape = data->shape;
    for (int axis = 0; data->column_major && axis < shape.ndim; axis++)
        shape.lengths[axis] = data->shape.lengths[shape.ndim - 1 - axis];
    bool converts =
        to->dtype != CLUA_DTYPES && (!to->only || !data->name || strcmp(data->name, to->only) == 0);
    clua_array *array = clua_push_array(L, to->context);
    clua_error error = {0};
    while ((converts && !clua_dataset_convert(data, to->dtype, &error)) ||
           !clua_array_upload(to->context, data->dtype, &shape, data->elements, array, &error))
        clua_recover_file(L, to->path, &error);
    free(data->elements);
    data->elements = NULL;
    if (data->column_major) transpose_top(L, to->path, array);
}

/* `next` is the position of a number, or the offset of a string. */
static void push_entry(lua_State *L, const clua_dataset *data, size_t *next) {
    if (data->form == CLUA_NUMBERS) {
        clua_push_scalar(L, clua_dataset_value(data, (*next)++));
        return;
    }
    const char *string = data->text.data + *next;
    size_t length = data->shape.ndim ? strlen(string) : data->text.length - 1;
    lua_pushlstring(L, string, length);
    *next += length + 1;
}

/* With no entries it is one empty list, however long its other axes are. */
static void push_nested(lua_State *L, const clua_dataset *data, int axis, size_t *next) {
    if (axis == data->shape.ndim) {
        push_entry(L, data, next);
        return;
    }
    int64_t length = clua_dataset_count(data) ? data->shape.lengths[axis] : 0;
    lua_createtable(L, length < INT_MAX ? (int)length : 0, 0);
    for (int64_t k = 1; k <= length; k++) {
        push_nested(L, data, axis + 1, next);
        lua_rawseti(L, -2, k);
    }
}

static void push_value(lua_State *L, clua_dataset *data, const clua_destination *to, int pushed);

static void push_group(lua_State *L, const clua_dataset *group, const clua_destination *to, int pushed) {
    lua_newtable(L);
    for (size_t k = 0; k < group->count; k++) {
        clua_dataset *member = group->members[k];
        if (member->name)
            lua_pushstring(L, member->name);
        else
            lua_pushinteger(L, (lua_Integer)k + 1);
        push_value(L, member, to, pushed);
        lua_pushvalue(L, -1);
        lua_rawsetp(L, pushed, member);
        lua_rawset(L, -3);
    }
}

/* The table at `pushed` has the value of each member so far, for links to find. */
static void push_value(lua_State *L, clua_dataset *data, const clua_destination *to, int pushed) {
    luaL_checkstack(L, CLUA_MAX_AXES + LUA_MINSTACK, NULL);
    if (data->form == CLUA_LINK)
        lua_rawgetp(L, pushed, data->original);
    else if (data->form == CLUA_GROUP)
        push_group(L, data, to, pushed);
    else if (data->form == CLUA_NUMBERS && to->context)
        push_uploaded(L, data, to);
    else
        push_nested(L, data, 0, &(size_t){0});
}

void clua_push_dataset(lua_State *L, clua_dataset *data, clua_destination to) {
    lua_newtable(L);
    push_value(L, data, &to, lua_gettop(L));
    lua_remove(L, -2);
}

/* Each of these takes the value on top. A view too large for the device is refused before the host takes any
 * memory for it. */
static void take_array(lua_State *L, const char *path, clua_dataset *data) {
    const clua_array *array = clua_check_array(L, -1);
    clua_array *packed = clua_push_array(L, clua_array_context(array));
    data->dtype = array->dtype;
    data->shape = array->layout.shape;
    clua_error error = {0};
    while (!clua_array_contiguous(array, packed, &error)) clua_recover_file(L, path, &error);
    while (!clua_dataset_allocate(data, UINT64_MAX, &error)) clua_recover_file(L, path, &error);
    while (!clua_array_download(packed, data->elements, &error)) clua_recover_file(L, path, &error);
    clua_object_free(L, -1);
    lua_pop(L, 1);
}

static void take_shape(lua_State *L, const char *path, clua_dataset *data) {
    (void)path;
    data->shape = clua_check_shape(L, lua_gettop(L));
}

static void take_dtype(lua_State *L, const char *path, clua_dataset *data) {
    (void)path;
    data->dtype = clua_check_dtype(L, lua_gettop(L));
}

static void take_bytes(lua_State *L, const char *path, clua_dataset *data) {
    if (lua_rawlen(L, -1) != clua_dataset_bytes(data)) clua_raise(L, "the table changed while it was saved");
    clua_error error = {0};
    while (!clua_dataset_allocate(data, UINT64_MAX, &error)) clua_recover_file(L, path, &error);
    memcpy(data->elements, lua_tostring(L, -1), clua_dataset_bytes(data));
}

static void take_text(lua_State *L, const char *path, clua_dataset *data) {
    data->form = CLUA_STRINGS;
    clua_text_append(&data->text, lua_tostring(L, -1), lua_rawlen(L, -1));
    clua_error error = {0};
    if (!clua_text_check(&data->text, &error)) clua_raise(L, "%.4096s: %s", path, error.message);
}

static void take_members(lua_State *L, const char *path, clua_dataset *group) {
    group->form = CLUA_GROUP;
    for (lua_Integer k = 1; lua_rawgeti(L, -1, k) != LUA_TNIL; k++) {
        lua_getfield(L, -1, "name");
        clua_error error = {0};
        clua_dataset *member = clua_dataset_add(group, lua_tostring(L, -1), CLUA_NUMBERS, &error);
        if (!member) clua_raise(L, "%.4096s: %s", path, error.message);
        lua_pop(L, 1);
        clua_take_dataset(L, path, member);
    }
    lua_pop(L, 1);
}

static void take_header(lua_State *L, const char *path, clua_dataset *data) {
    clua_error error = {0};
    while (!clua_dataset_add_header(data, CLUA_NUMBERS, &error)) clua_recover_file(L, path, &error);
    lua_pushvalue(L, -1);
    clua_take_dataset(L, path, data->header);
}

void clua_take_dataset(lua_State *L, const char *path, clua_dataset *data) {
    static const struct {
        const char *key;
        void (*take)(lua_State *L, const char *path, clua_dataset *data);
    } fields[] = {{"array", take_array},  {"shape", take_shape}, {"dtype", take_dtype},
                  {"bytes", take_bytes},  {"text", take_text},   {"members", take_members},
                  {"header", take_header}};
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    for (size_t k = 0; k < CLUA_COUNT(fields); k++) {
        if (lua_getfield(L, -1, fields[k].key) != LUA_TNIL) fields[k].take(L, path, data);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
}
