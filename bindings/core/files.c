/* cl.load and cl.save: between the codecs' host arrays and the device. */
#include "argument.h"
#include "exec/evaluate.h"
#include "hook.h"
#include "io/format.h"
#include "io/npz.h"
#include "module.h"
#include "objects/array.h"
#include "objects/context.h"

#include <stdlib.h>
#include <string.h>

/* Owns what one call has open. It is closed when the call ends, by return or by error. */
typedef struct {
    const char *path; /* borrowed from the stack */
    clua_input input;
    clua_npz *archive;
    clua_dataset data;
    clua_npz_members members;
} job;

static void release_job(void *object) {
    job *self = object;
    clua_npz_close(self->archive);
    clua_input_close(&self->input);
    clua_dataset_release(&self->data);
    for (size_t k = 0; k < self->members.count; k++) clua_dataset_release(&self->members.datasets[k]);
    free(self->members.datasets);
}

static const clua_class job_class = {.name = "file", .size = sizeof(job), .release = release_job};

static job *push_job(lua_State *L) {
    const char *path = clua_check_string(L, 1, "the path", NULL);
    job *self = clua_object_push(L, &job_class);
    lua_toclose(L, -1);
    self->path = path;
    return self;
}

/* As clua_recover, with the file's name in the message. */
static void recover(lua_State *L, const job *self, clua_error *error) {
    if (!error->out_of_memory || error->retried) clua_raise(L, "%.4096s: %s", self->path, error->message);
    clua_recover(L, error);
}

/* Calls a function of lua/clua/io/files.lua with the `count` values on top, and leaves its result. */
static void call_helper(lua_State *L, const char *name, int count) {
    clua_require(L, "clua.io.files");
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
    lua_insert(L, -1 - count);
    lua_call(L, count, 1);
}

/* Replaces the array on top, which has its axes reversed, by the row-major array that it stands for. */
static void transpose_top(lua_State *L, const job *self, clua_array *reversed) {
    int order[CLUA_MAX_AXES], ndim = reversed->layout.shape.ndim;
    for (int axis = 0; axis < ndim; axis++) order[axis] = ndim - 1 - axis;
    clua_layout_permute(&reversed->layout, order);
    clua_array *result = clua_push_array(L, clua_array_context(reversed));
    clua_error error = {0};
    while (!clua_array_contiguous(reversed, result, &error)) recover(L, self, &error);
    clua_object_free(L, -2);
    lua_remove(L, -2);
}

/* Frees the elements on the host. `dtype` is CLUA_DTYPES for the file's own. */
static void push_uploaded(lua_State *L, job *self, clua_context *context, clua_dtype dtype) {
    clua_dataset *data = &self->data;
    clua_shape shape = data->shape;
    for (int axis = 0; data->column_major && axis < shape.ndim; axis++)
        shape.lengths[axis] = data->shape.lengths[shape.ndim - 1 - axis];
    clua_array *array = clua_push_array(L, context);
    clua_error error = {0};
    while ((dtype != CLUA_DTYPES && !clua_dataset_convert(data, dtype, &error)) ||
           !clua_array_upload(context, data->dtype, &shape, data->elements, array, &error))
        recover(L, self, &error);
    free(data->elements);
    data->elements = NULL;
    if (data->column_major) transpose_top(L, self, array);
}

static void push_archive(lua_State *L, job *self, clua_context *context, clua_dtype dtype) {
    clua_error error = {0};
    while (!(self->archive = clua_npz_open(&self->input, &error))) recover(L, self, &error);
    lua_newtable(L);
    for (size_t entry = 0, length; entry < clua_npz_count(self->archive); entry++) {
        const char *name = clua_npz_name(self->archive, entry, &length);
        if (!name) continue;
        lua_pushlstring(L, name, length);
        while (!clua_npz_read(self->archive, entry, &self->data, &error)) recover(L, self, &error);
        push_uploaded(L, self, context, dtype);
        lua_rawset(L, -3);
    }
}

static void push_header(lua_State *L, const clua_format *format, const clua_text *header) {
    if (header->length == 0) {
        lua_pushnil(L);
        return;
    }
    lua_pushlstring(L, header->data, header->length);
    call_helper(L, format->holds == CLUA_HOLDS_MAP ? "unpack_map_header" : "unpack_names", 1);
}

/* cl.load(path, options) */
static int load(lua_State *L) {
    lua_settop(L, 2);
    clua_check_options(L, 2, "context dtype header");
    clua_dtype dtype = clua_option_dtype(L, 2, CLUA_DTYPES);
    bool with_header = clua_option_boolean(L, 2, "header", false);
    job *self = push_job(L);
    clua_error error = {0};
    while (!clua_input_open(self->path, &self->input, &error)) recover(L, self, &error);
    const clua_format *format;
    while (!(format = clua_format_of_content(&self->input, &error))) recover(L, self, &error);

    clua_context *context = clua_option_context(L, 2);
    clua_push_context(L, context); /* keeps it alive, whatever a finalizer makes current */
    self->input.limit = clua_pool_limit(context);
    if (dtype != CLUA_DTYPES) self->input.dtype = dtype;
    if (format->holds == CLUA_HOLDS_ARCHIVE) {
        push_archive(L, self, context, dtype);
    } else {
        while (!clua_format_read(format, &self->input, &self->data, &error)) recover(L, self, &error);
        push_uploaded(L, self, context, dtype);
    }
    if (with_header) push_header(L, format, &self->data.header);
    return 1 + with_header;
}

/* A view too large for the device is refused before the host takes any memory for it. */
static void download(lua_State *L, const job *self, const clua_array *array, clua_dataset *data) {
    clua_array *packed = clua_push_array(L, clua_array_context(array));
    data->dtype = array->dtype;
    data->shape = array->layout.shape;
    clua_error error = {0};
    while (!clua_array_contiguous(array, packed, &error)) recover(L, self, &error);
    while (!clua_dataset_allocate(data, UINT64_MAX, &error)) recover(L, self, &error);
    while (!clua_array_download(packed, data->elements, &error)) recover(L, self, &error);
    clua_object_free(L, -1);
    lua_pop(L, 1);
}

/* Takes the elements from the string on top, as float64 or complex128. */
static void copy_doubles(lua_State *L, const job *self, bool is_complex, clua_dataset *data) {
    data->dtype = is_complex ? CLUA_COMPLEX128 : CLUA_FLOAT64;
    if (lua_rawlen(L, -1) != clua_dataset_bytes(data)) clua_raise(L, "the table changed while it was saved");
    clua_error error = {0};
    while (!clua_dataset_allocate(data, UINT64_MAX, &error)) recover(L, self, &error);
    memcpy(data->elements, lua_tostring(L, -1), clua_dataset_bytes(data));
}

/* Pops an array, a nested table or a number into the dataset. Lua floats stay doubles, unless `single`. */
static void take_elements(lua_State *L, const job *self, bool single, clua_dataset *data) {
    int value = lua_gettop(L);
    lua_pushvalue(L, value);
    const clua_array *array = clua_coerce_array(L, value + 1, NULL, CLUA_DTYPES);
    bool is_complex = clua_dtypes[array->dtype].kind == CLUA_KIND_COMPLEX;
    data->shape = array->layout.shape;
    lua_pushvalue(L, value);
    lua_pushvalue(L, value + 1);
    call_helper(L, "exact_elements", 2);
    if (lua_isnil(L, -1)) {
        download(L, self, clua_check_array(L, value + 1), data);
    } else {
        copy_doubles(L, self, is_complex, data);
        clua_error error = {0};
        while (single && !clua_dataset_convert(data, is_complex ? CLUA_COMPLEX64 : CLUA_FLOAT32, &error))
            recover(L, self, &error);
    }
    lua_settop(L, value - 1);
}

/* Pops a string into the dataset's header. */
static void take_header(lua_State *L, const job *self, clua_dataset *data) {
    size_t length;
    const char *bytes = lua_tolstring(L, -1, &length);
    clua_text_append(&data->header, bytes, length);
    clua_error error = {0};
    if (!clua_text_check(&data->header, &error)) clua_raise(L, "%.4096s: %s", self->path, error.message);
    lua_pop(L, 1);
}

static bool write_archive(FILE *file, void *members, clua_error *error) {
    return clua_npz_write(file, members, error);
}

static bool write_file(lua_State *L, job *self, const clua_format *format, clua_error *error) {
    clua_hook_watch watch;
    clua_hook_watch_begin(L, &watch);
    return clua_hook_watch_end(L, format->holds == CLUA_HOLDS_ARCHIVE
                                      ? clua_output_replace(self->path, write_archive, &self->members, error)
                                      : clua_format_write(format, self->path, &self->data, error));
}

static void take_members(lua_State *L, job *self) {
    lua_pushvalue(L, 2);
    call_helper(L, "archive_members", 1);
    int list = lua_gettop(L);
    size_t count = lua_rawlen(L, list) / 2;
    clua_error error = {0};
    while (!(self->members.datasets = clua_allocate(count * sizeof(clua_dataset), &error)))
        recover(L, self, &error);
    self->members.count = count;
    for (size_t k = 0; k < count; k++) {
        lua_rawgeti(L, list, 2 * (lua_Integer)k + 1);
        take_header(L, self, &self->members.datasets[k]);
        lua_rawgeti(L, list, 2 * (lua_Integer)k + 2);
        take_elements(L, self, false, &self->members.datasets[k]);
    }
}

static void take_array(lua_State *L, job *self, const clua_format *format) {
    lua_pushvalue(L, 2);
    take_elements(L, self, format->holds == CLUA_HOLDS_MAP, &self->data);
    if (format->holds != CLUA_HOLDS_ARRAY) {
        if (!clua_option_push(L, 3, "header")) lua_pushnil(L);
        clua_push_integers(L, self->data.shape.lengths, self->data.shape.ndim);
        call_helper(L, format->holds == CLUA_HOLDS_MAP ? "pack_map_header" : "pack_names", 2);
        take_header(L, self, &self->data);
    }
}

/* cl.save(path, value, options) */
static int save(lua_State *L) {
    lua_settop(L, 3);
    clua_check_options(L, 3, "header");
    job *self = push_job(L);
    clua_error error = {0};
    const clua_format *format;
    while (!(format = clua_format_of_path(self->path, &error))) recover(L, self, &error);
    bool takes_header = format->holds == CLUA_HOLDS_MAP || format->holds == CLUA_HOLDS_TABLE;
    if (!takes_header && clua_option_push(L, 3, "header"))
        clua_raise(L, "header is for maps and tables, not for a %s file", format->extension);
    if (format->holds == CLUA_HOLDS_ARCHIVE)
        take_members(L, self);
    else
        take_array(L, self, format);
    error.retried = false;
    while (!write_file(L, self, format, &error)) recover(L, self, &error);
    return 0;
}

void clua_open_files(lua_State *L) {
    static const clua_function public[] = {{"load", load, 2, 0}, {"save", save, 3, 0}, {0}};
    clua_class_register(L, &job_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
