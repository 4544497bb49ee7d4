/* Opening, reading and writing files, for lua/clua/io/, which has the rest of cl.load and cl.save. */
#include "argument.h"
#include "dataset.h"
#include "hook.h"
#include "io/format.h"
#include "loader.h"
#include "module.h"
#include "object.h"
#include "objects/context.h"
#include "runtime/pool.h"

/* Owns what one call has open. Its user values are its path, and for reading its context. */
typedef struct {
    const char *path;
    clua_context *context;
    const clua_format *format;
    bool is_text;
    clua_input input;
    clua_dataset data, options;
} file;

enum { PATH = 1, CONTEXT };

static void release_file(void *object) {
    file *self = object;
    clua_input_close(&self->input);
    clua_dataset_release(&self->data);
    clua_dataset_release(&self->options);
}

static const clua_class file_class = {
    .name = "file", .size = sizeof(file), .user_values = CONTEXT, .release = release_file};

/* Ctrl-C can stop the work. */
static void perform(lua_State *L, file *self, bool (*work)(file *self, clua_error *error)) {
    for (clua_error error = {0};; clua_recover_file(L, self->path, &error)) {
        clua_hook_watch watch;
        clua_hook_watch_begin(L, &watch);
        if (clua_hook_watch_end(L, work(self, &error))) return;
    }
}

static bool open_input(file *self, clua_error *error) {
    if (!self->input.source && !clua_input_open(self->path, &self->input, error)) return false;
    self->input.limit = clua_context_memory_limit(self->context);
    self->input.is_text = self->is_text;
    return (self->format = clua_format_of_content(&self->input, error)) != NULL;
}

static bool decode(file *self, clua_error *error) {
    return clua_format_read(self->format, &self->input, &self->data, error);
}

static bool encode(file *self, clua_error *error) {
    return clua_format_write(self->format, self->path, &self->data, error);
}

static int push_format(lua_State *L, const clua_format *format) {
    lua_pushstring(L, format->module);
    lua_pushstring(L, format->extension);
    return 2;
}

/* core.file(path) */
static int new_file(lua_State *L) {
    const char *path = clua_check_string(L, 1, "the path", NULL);
    file *self = clua_object_push(L, &file_class);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, PATH);
    self->path = path;
    return 1;
}

/* core.format_of_content(file, context, is_text) */
static int format_of_content(lua_State *L) {
    file *self = clua_object_check(L, 1, &file_class);
    self->context = clua_check_context(L, 2);
    self->is_text = lua_toboolean(L, 3);
    lua_settop(L, 2);
    lua_setiuservalue(L, 1, CONTEXT);
    perform(L, self, open_input);
    return push_format(L, self->format);
}

/* core.read_file(file, options, dtype, only) */
static int read_file(lua_State *L) {
    lua_settop(L, 4);
    file *self = clua_object_check(L, 1, &file_class);
    clua_dataset_release(&self->options);
    lua_pushvalue(L, 2);
    clua_take_dataset(L, self->path, &self->options);
    self->input.options = &self->options;
    self->input.dtype = lua_isnil(L, 3) ? CLUA_DTYPES : clua_check_dtype(L, 3);
    perform(L, self, decode);
    clua_push_dataset(L, &self->data,
                      (clua_destination){self->path, self->context, self->input.dtype, lua_tostring(L, 4)});
    if (!self->data.header) return 1;
    clua_push_dataset(L, self->data.header, (clua_destination){.path = self->path});
    return 2;
}

/* core.format_of_path(file) */
static int format_of_path(lua_State *L) {
    file *self = clua_object_check(L, 1, &file_class);
    clua_error error = {0};
    while (!(self->format = clua_format_of_path(self->path, &error)))
        clua_recover_file(L, self->path, &error);
    return push_format(L, self->format);
}

/* core.write_file(file, dataset) */
static int write_file(lua_State *L) {
    file *self = clua_object_check(L, 1, &file_class);
    clua_take_dataset(L, self->path, &self->data);
    perform(L, self, encode);
    return 0;
}

/* They are entered through C, so that their modules load at first use and cl.grad sees each as one call. */
static int load(lua_State *L) {
    return clua_delegate(L, "clua.io.files", "load");
}

static int save(lua_State *L) {
    return clua_delegate(L, "clua.io.files", "save");
}

void clua_open_files(lua_State *L) {
    static const clua_function public[] = {{"load", load, 2, 0}, {"save", save, 3, 0}, {0}};
    static const clua_function private[] = {
        {"file", new_file, 1, 0},         {"format_of_content", format_of_content, 3, 0},
        {"read_file", read_file, 4, 0},   {"format_of_path", format_of_path, 1, 0},
        {"write_file", write_file, 2, 0}, {0}};
    clua_class_register(L, &file_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
