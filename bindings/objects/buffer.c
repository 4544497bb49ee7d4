#include "objects/buffer.h"

#include "argument.h"
#include "bytes.h"
#include "collector.h"
#include "exec/evaluate.h"
#include "exec/write.h"
#include "module.h"
#include "objects/context.h"
#include "objects/event.h"
#include "objects/queue.h"
#include "runtime/transfer.h"
#include "state.h"

#define ORDER_OPTIONS "queue wait_for blocking"

static const clua_class buffer_class;

clua_array *clua_test_buffer(lua_State *L, int index) {
    return clua_object_test(L, index, &buffer_class);
}

static const clua_array *check_buffer(lua_State *L, int index) {
    return clua_object_check(L, index, &buffer_class);
}

clua_permission clua_option_access(lua_State *L, int options) {
    static const char *const names[] = {"rw", "r", "w", NULL};
    return (clua_permission)clua_option_choice(L, options, "access", names, CLUA_READ_WRITE);
}

static size_t size_of(const clua_array *bytes) {
    return (size_t)bytes->layout.shape.lengths[0];
}

static size_t start_of(const clua_array *bytes) {
    return (size_t)bytes->layout.offset;
}

static size_t size_after(const clua_array *bytes, size_t offset) {
    return offset < size_of(bytes) ? size_of(bytes) - offset : 0;
}

/* A view that borrows its reference. */
static clua_array check_range(lua_State *L, const clua_array *bytes, size_t offset, size_t size) {
    if (offset > size_of(bytes) || size > size_after(bytes, offset))
        clua_raise(L, "%zu bytes at offset %zu do not fit in a buffer of %zu", size, offset, size_of(bytes));
    clua_array range = *bytes;
    range.layout.offset += (int64_t)offset;
    range.layout.shape.lengths[0] = (int64_t)size;
    return range;
}

/* From the options `offset` and `size`. */
static clua_array option_range(lua_State *L, int options, const clua_array *bytes) {
    size_t offset = clua_option_count(L, options, "offset", 0);
    return check_range(L, bytes, offset, clua_option_count(L, options, "size", size_after(bytes, offset)));
}

static bool create(clua_context *context, size_t size, const char *content, bool pinned, clua_array *result,
                   clua_error *error) {
    clua_block *block = (pinned ? clua_block_allocate_pinned : clua_block_allocate)(context, size, error);
    bool created =
        block && (!content || clua_block_write(block, 0, size, content, error)) &&
        clua_array_create(context, block, CLUA_UINT8, &(clua_shape){1, {(int64_t)size}}, result, error);
    clua_block_release(block);
    if (created) result->storage->fixed = pinned;
    return created;
}

/* cl.buffer(nbytes or string[, {access =, pinned =, context =}]). Any buffer may be seen as an array, which
 * generated kernels read and write, so `access` restricts nothing. */
static int new_buffer(lua_State *L) {
    size_t size;
    const char *content = lua_type(L, 1) == LUA_TSTRING ? lua_tolstring(L, 1, &size) : NULL;
    if (!content && lua_type(L, 1) != LUA_TNUMBER)
        clua_raise(L, "expected a size in bytes or a string, got %s", clua_describe(L, 1));
    if (!content) size = clua_check_count(L, 1, "size");
    clua_check_options(L, 2, "access pinned context");
    clua_option_access(L, 2);
    bool pinned = clua_option_boolean(L, 2, "pinned", false);
    clua_context *context = clua_option_context(L, 2);
    clua_pace_collector(L, context);
    clua_array *buffer = clua_object_push(L, &buffer_class);
    clua_error error = {0};
    while (!create(context, size, content, pinned, buffer, &error)) clua_recover(L, &error);
    return 1;
}

static int sub(lua_State *L) {
    const clua_array *self = check_buffer(L, 1);
    size_t offset = clua_check_count(L, 2, "offset");
    clua_array range = check_range(L, self, offset, clua_check_count(L, 3, "size"));
    clua_array *part = clua_object_push(L, &buffer_class);
    *part = clua_array_share(&range);
    return 1;
}

static bool is_blocking(lua_State *L, int options) {
    return clua_option_boolean(L, options, "blocking", true);
}

/* Buffer:write(string[, options]) */
static int write_string(lua_State *L) {
    lua_settop(L, 3);
    const clua_array *self = check_buffer(L, 1);
    clua_context *context = clua_array_context(self);
    size_t size;
    const char *bytes = clua_check_string(L, 2, "the data", &size);
    clua_check_options(L, 3, "offset " ORDER_OPTIONS);
    clua_array range = check_range(L, self, clua_option_count(L, 3, "offset", 0), size);
    clua_order order = clua_option_order(L, 3, context);
    if (!is_blocking(L, 3)) order.event = clua_push_transfer_event(L, context, 2);
    clua_error error = {0};
    while (!clua_array_prepare_write(&range, &error) ||
           !clua_block_send(range.storage->block, start_of(&range), size, bytes, order, &error))
        clua_recover(L, &error);
    return order.event != NULL;
}

/* Buffer:read([options]) */
static int read_string(lua_State *L) {
    lua_settop(L, 2);
    const clua_array *self = check_buffer(L, 1);
    clua_context *context = clua_array_context(self);
    clua_check_options(L, 2, "offset size " ORDER_OPTIONS);
    clua_array range = option_range(L, 2, self);
    clua_order order = clua_option_order(L, 2, context);
    clua_error error = {0};
    while (!clua_array_evaluate(self, &error)) clua_recover(L, &error);
    if (is_blocking(L, 2)) {
        clua_push_bytes(L, range.storage->block, start_of(&range), size_of(&range), order);
        clua_raise_faults(L, context);
        return 1;
    }
    void *bytes = lua_newuserdatauv(L, size_of(&range), 0);
    order.event = clua_push_transfer_event(L, context, -1);
    while (!clua_block_fetch(range.storage->block, start_of(&range), size_of(&range), bytes, order, &error))
        clua_recover(L, &error);
    return 1;
}

/* For a command within the device, whose event is on the top of the stack. */
static int wait_if_blocking(lua_State *L, bool blocking) {
    if (!blocking) return 1;
    clua_await_event(L, -1);
    clua_object_free(L, -1);
    return 0;
}

/* Replaces a number by a string of that one byte. */
static const char *check_pattern(lua_State *L, int index, size_t *size) {
    if (lua_type(L, index) == LUA_TNUMBER) {
        int64_t value = clua_check_integer(L, index, "a byte");
        if (value < 0 || value > UINT8_MAX)
            clua_raise(L, "a byte must be 0 to 255, got %s", clua_describe(L, index));
        lua_pushlstring(L, &(char){(char)value}, 1);
        lua_replace(L, index);
    }
    const char *pattern = clua_check_string(L, index, "the pattern", size);
    if (*size == 0) clua_raise(L, "the pattern is empty");
    return pattern;
}

/* Buffer:fill(pattern[, options]) */
static int fill(lua_State *L) {
    lua_settop(L, 3);
    const clua_array *self = check_buffer(L, 1);
    size_t width;
    const char *pattern = check_pattern(L, 2, &width);
    clua_check_options(L, 3, "offset size " ORDER_OPTIONS);
    clua_array range = option_range(L, 3, self);
    if (size_of(&range) % width)
        clua_raise(L, "a pattern of %zu bytes does not divide %zu bytes", width, size_of(&range));
    bool blocking = is_blocking(L, 3);
    clua_order order = clua_option_order(L, 3, clua_array_context(self));
    order.event = clua_push_event(L, clua_array_context(self));
    clua_error error = {0};
    while (!clua_array_prepare_write(&range, &error) ||
           !clua_block_fill(range.storage->block, start_of(&range), size_of(&range), pattern, width, order,
                            &error))
        clua_recover(L, &error);
    return wait_if_blocking(L, blocking);
}

static bool copy(const clua_array *to, const clua_array *from, clua_order order, clua_error *error) {
    return clua_array_evaluate(from, error) && clua_array_prepare_write(to, error) &&
           clua_block_move(to->storage->block, start_of(to), from->storage->block, start_of(from),
                           size_of(to), order, error);
}

/* Buffer:copy_from(source[, options]) */
static int copy_from(lua_State *L) {
    lua_settop(L, 3);
    const clua_array *self = check_buffer(L, 1), *source = check_buffer(L, 2);
    clua_context *context = clua_array_context(self);
    if (clua_array_context(source) != context)
        clua_raise(L, "the source belongs to another context: assign between cl.asarray views of the two");
    clua_check_options(L, 3, "size src_offset dst_offset " ORDER_OPTIONS);
    size_t to_offset = clua_option_count(L, 3, "dst_offset", 0),
           from_offset = clua_option_count(L, 3, "src_offset", 0);
    size_t room = size_after(self, to_offset), available = size_after(source, from_offset);
    size_t size = clua_option_count(L, 3, "size", available < room ? available : room);
    clua_array to = check_range(L, self, to_offset, size), from = check_range(L, source, from_offset, size);
    bool blocking = is_blocking(L, 3);
    clua_order order = clua_option_order(L, 3, context);
    order.event = clua_push_event(L, context);
    clua_error error = {0};
    while (!copy(&to, &from, order, &error)) clua_recover(L, &error);
    return wait_if_blocking(L, blocking);
}

static int get_size(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)size_of(check_buffer(L, 1)));
    return 1;
}

static int to_string(lua_State *L) {
    lua_pushfstring(L, "buffer: %I bytes", (lua_Integer)size_of(check_buffer(L, 1)));
    return 1;
}

static void release_buffer(void *object) {
    clua_array_release(object);
}

static const clua_class buffer_class = {
    .name = "buffer",
    .size = sizeof(clua_array),
    .release = release_buffer,
    .methods = (const clua_function[]){{"write", write_string, 3, 0},
                                       {"read", read_string, 2, 0},
                                       {"fill", fill, 3, 0},
                                       {"sub", sub, 3, 0},
                                       {"copy_from", copy_from, 3, 0},
                                       {0}},
    .fields = (const clua_function[]){{"size", get_size, 1, 0}, {0}},
    .metamethods = (const clua_function[]){{"__tostring", to_string, 1, 0}, {0}},
};

/* The shape given, else one axis over all the bytes. */
static clua_shape check_shape_for(lua_State *L, int index, clua_dtype dtype, size_t bytes) {
    if (!lua_isnil(L, index)) return clua_check_shape(L, index);
    size_t width = clua_dtypes[dtype].size;
    if (bytes % width)
        clua_raise(L, "%zu bytes are not a whole number of %s elements", bytes, clua_dtypes[dtype].name);
    return (clua_shape){1, {(int64_t)(bytes / width)}};
}

/* cl.asarray(buffer, dtype[, shape][, {offset =}]) */
static int as_array(lua_State *L) {
    const clua_array *buffer = check_buffer(L, 1);
    clua_dtype dtype = clua_check_dtype(L, 2);
    lua_settop(L, 4);
    if (lua_isnil(L, 4) && clua_is_options(L, 3)) lua_insert(L, 3);
    clua_check_options(L, 4, "offset");
    size_t offset = clua_option_count(L, 4, "offset", 0), width = clua_dtypes[dtype].size;
    clua_shape shape = check_shape_for(L, 3, dtype, size_after(buffer, offset));
    clua_array range = check_range(L, buffer, offset, (size_t)clua_shape_size(&shape) * width);
    if (start_of(&range) % width)
        clua_raise(L, "%s elements cannot start at byte %zu of the memory, which is not a multiple of %zu",
                   clua_dtypes[dtype].name, start_of(&range), width);

    clua_layout layout = clua_layout_row_major(&shape);
    layout.offset = (int64_t)(start_of(&range) / width);
    clua_array *result = clua_push_array(L, clua_array_context(buffer));
    clua_error error = {0};
    while (!clua_array_check(clua_array_context(buffer), dtype, &shape, &error) ||
           !clua_array_restride(buffer, dtype, &layout, result, &error))
        clua_recover(L, &error);
    return 1;
}

/* Array.buffer */
static int get_buffer(lua_State *L) {
    const clua_array *array = clua_check_array(L, 1);
    clua_array *buffer = clua_object_push(L, &buffer_class);
    clua_error error = {0};
    while (!clua_array_evaluate(array, &error)) clua_recover(L, &error);
    *buffer = clua_array_share(array);
    buffer->dtype = CLUA_UINT8;
    buffer->layout = clua_layout_row_major(&(clua_shape){1, {(int64_t)array->storage->size}});
    return 1;
}

void clua_open_buffer(lua_State *L) {
    static const clua_function public[] = {{"buffer", new_buffer, 2, 0}, {"asarray", as_array, 4, 0}, {0}};
    static const clua_function array_fields[] = {{"buffer", get_buffer, 1, 0}, {0}};
    clua_class_register(L, &buffer_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
    clua_class_extend(L, &clua_array_class, &(clua_class){.fields = array_fields});
}
