/* The functions of clua.h. Each packs its arguments into a request, and runs a body in protected mode. */
#include "clua.h"

#include "argument.h"
#include "display/gl_buffer.h"
#include "exec/pending.h"
#include "exec/read.h"
#include "exec/write.h"
#include "loader.h"
#include "module.h"
#include "objects/array.h"
#include "objects/context.h"
#include "runtime/queue.h"
#include "runtime/task.h"
#include "state.h"

#include <string.h>

_Static_assert(CLUA_COUNT(((clua_arrayinfo *)0)->shape) == CLUA_MAX_AXES, "clua.h fixes the number of axes");

typedef struct {
    const char *dtype;
    int ndim;
    const int64_t *shape;
    const void *source;
    void *destination;
    size_t nbytes;
    cl_mem memory;
    unsigned gl_name;
    cl_command_queue queue;
    cl_mem *memory_out;
    size_t *offset_out;
    cl_command_queue *queue_out;
} request;

/* A body's stack. */
enum { REQUEST = 1, VALUE, BODY_ARGUMENTS = VALUE };

/* (request, value, body) */
static int enter(lua_State *L) {
    const clua_function *body = lua_touserdata(L, BODY_ARGUMENTS + 1);
    if (!clua_is_open(L)) return luaL_error(L, "%s: this library's luaopen_clua has not run", body->name);
    lua_settop(L, BODY_ARGUMENTS);
    clua_function_push(L, body);
    lua_insert(L, 1);
    lua_call(L, BODY_ARGUMENTS, 1);
    return 1;
}

/* `index` is that of the body's value, or 0 if it takes none. */
static int protect(lua_State *L, clua_function body, request details, int index, int results) {
    if (index == 0 || lua_isnone(L, index))
        lua_pushnil(L);
    else
        lua_pushvalue(L, index);
    lua_pushcfunction(L, enter);
    lua_pushlightuserdata(L, &details);
    lua_rotate(L, -3, 2);
    lua_pushlightuserdata(L, &body);
    return lua_pcall(L, BODY_ARGUMENTS + 1, results, 0);
}

#define BODY(function) ((clua_function){__func__, function, BODY_ARGUMENTS, 0})

static void check_given(lua_State *L, const void *pointer, const char *what) {
    if (!pointer) clua_raise(L, "%s is NULL", what);
}

static clua_dtype check_dtype(lua_State *L, const request *asked) {
    check_given(L, asked->dtype, "dtype");
    lua_pushstring(L, asked->dtype);
    return clua_check_dtype(L, -1);
}

static clua_shape check_shape(lua_State *L, const request *asked) {
    if (asked->ndim < 0 || asked->ndim > CLUA_MAX_AXES)
        clua_raise(L, "ndim must be from 0 to %d, got %d", CLUA_MAX_AXES, asked->ndim);
    if (asked->ndim > 0) check_given(L, asked->shape, "shape");
    clua_push_integers(L, asked->shape, asked->ndim);
    return clua_check_shape(L, -1);
}

static size_t bytes_of(clua_dtype dtype, const clua_shape *shape) {
    return (size_t)clua_shape_size(shape) * clua_dtypes[dtype].size;
}

static int push_array(lua_State *L) {
    const request *asked = lua_touserdata(L, REQUEST);
    clua_dtype dtype = check_dtype(L, asked);
    clua_shape shape = check_shape(L, asked);
    if (bytes_of(dtype, &shape) > 0) check_given(L, asked->source, "elements");
    clua_context *context = clua_current_context(L);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!clua_array_upload(context, dtype, &shape, asked->source, result, &error)) clua_recover(L, &error);
    return 1;
}

int clua_pusharray(lua_State *L, const void *elements, const char *dtype, int ndim, const int64_t *shape) {
    request asked = {.source = elements, .dtype = dtype, .ndim = ndim, .shape = shape};
    return protect(L, BODY(push_array), asked, 0, 1);
}

static int get_info(lua_State *L) {
    clua_arrayinfo *info = ((const request *)lua_touserdata(L, REQUEST))->destination;
    const clua_array *array = clua_check_array(L, VALUE);
    const clua_shape *shape = &array->layout.shape;
    check_given(L, info, "info");
    *info = (clua_arrayinfo){clua_dtypes[array->dtype].name, shape->ndim, {0}, clua_array_bytes(array)};
    memcpy(info->shape, shape->lengths, (size_t)shape->ndim * sizeof *info->shape);
    return 0;
}

int clua_getinfo(lua_State *L, int index, clua_arrayinfo *info) {
    return protect(L, BODY(get_info), (request){.destination = info}, index, 0);
}

static bool download_as(const clua_array *array, clua_dtype dtype, void *elements, clua_error *error) {
    if (dtype == array->dtype) return clua_array_download(array, elements, error);
    clua_array cast = {0};
    bool ok = clua_array_cast(array, dtype, &cast, error) && clua_array_download(&cast, elements, error);
    clua_array_release(&cast);
    return ok;
}

static int read_array(lua_State *L) {
    const request *asked = lua_touserdata(L, REQUEST);
    const clua_array *array = clua_check_array(L, VALUE);
    clua_dtype dtype = check_dtype(L, asked);
    size_t nbytes = bytes_of(dtype, &array->layout.shape);
    if (nbytes != asked->nbytes)
        clua_raise(L, "shape %s of %s takes %zu bytes, got %zu", clua_shape_format(&array->layout.shape).text,
                   asked->dtype, nbytes, asked->nbytes);
    if (nbytes > 0) check_given(L, asked->destination, "elements");
    clua_error error = {0};
    while (!download_as(array, dtype, asked->destination, &error)) clua_recover(L, &error);
    return 0;
}

int clua_readarray(lua_State *L, int index, const char *dtype, void *elements, size_t nbytes) {
    request asked = {.dtype = dtype, .destination = elements, .nbytes = nbytes};
    return protect(L, BODY(read_array), asked, index, 0);
}

static int use_queue(lua_State *L) {
    const request *asked = lua_touserdata(L, REQUEST);
    check_given(L, asked->queue, "queue");
    clua_use_host_queue(L, asked->queue);
    return 0;
}

int clua_usequeue(lua_State *L, cl_command_queue queue) {
    return protect(L, BODY(use_queue), (request){.queue = queue}, 0, 0);
}

static void share(clua_storage *storage) {
    storage->fixed = storage->shared = true;
}

static bool check_room(const clua_block *block, clua_dtype dtype, const clua_shape *shape,
                       clua_error *error) {
    return bytes_of(dtype, shape) <= block->size ||
           clua_fail(error, "shape %s of %s takes %zu bytes, and the cl_mem has %zu",
                     clua_shape_format(shape).text, clua_dtypes[dtype].name, bytes_of(dtype, shape),
                     block->size);
}

static bool adopt(clua_context *context, cl_mem memory, clua_dtype dtype, const clua_shape *shape,
                  clua_array *result, clua_error *error) {
    cl_mem_flags flags = 0;
    clua_block *block = clua_block_adopt(context, memory, error);
    bool ok = block && check_room(block, dtype, shape, error) &&
              clua_status_check(clGetMemObjectInfo(memory, CL_MEM_FLAGS, sizeof flags, &flags, NULL),
                                "clGetMemObjectInfo", error) &&
              clua_queue_claim(context->queue, &block->last_use, error) &&
              clua_array_create(context, block, dtype, shape, result, error);
    clua_block_release(block);
    if (!ok) return false;
    share(result->storage);
    result->read_only = flags & CL_MEM_READ_ONLY;
    return true;
}

static int push_memory(lua_State *L) {
    const request *asked = lua_touserdata(L, REQUEST);
    check_given(L, asked->memory, "memory");
    clua_dtype dtype = check_dtype(L, asked);
    clua_shape shape = check_shape(L, asked);
    clua_context *context = clua_current_context(L);
    clua_array *result = clua_push_array(L, context);
    clua_error error = {0};
    while (!adopt(context, asked->memory, dtype, &shape, result, &error)) clua_recover(L, &error);
    return 1;
}

int clua_pushmem(lua_State *L, cl_mem memory, const char *dtype, int ndim, const int64_t *shape) {
    request asked = {.memory = memory, .dtype = dtype, .ndim = ndim, .shape = shape};
    return protect(L, BODY(push_memory), asked, 0, 1);
}

/* The host may write, so the expressions that are already pending get their own copy. */
static bool lend(const clua_array *array, clua_error *error) {
    clua_array writable = *array;
    writable.read_only = false;
    return clua_array_prepare_write(&writable, error) &&
           clua_block_check_real(array->storage->block, error) &&
           clua_queue_claim(clua_array_context(array)->queue, &array->storage->block->last_use, error);
}

static int get_memory(lua_State *L) {
    const request *asked = lua_touserdata(L, REQUEST);
    const clua_array *array = clua_check_array(L, VALUE);
    check_given(L, asked->memory_out, "memory");
    check_given(L, asked->offset_out, "offset");
    if (!clua_layout_is_contiguous(&array->layout))
        clua_raise(L, "this view of shape %s is not contiguous: give its copy()",
                   clua_shape_format(&array->layout.shape).text);
    clua_error error = {0};
    while (!lend(array, &error)) clua_recover(L, &error);
    clua_raise_faults(L, clua_array_context(array));
    share(array->storage);
    *asked->memory_out = array->storage->block->memory;
    *asked->offset_out = clua_array_byte_offset(array);
    if (asked->queue_out) *asked->queue_out = clua_queue_handle(clua_array_context(array)->queue);
    return 0;
}

int clua_getmem(lua_State *L, int index, cl_mem *memory, size_t *offset, cl_command_queue *queue) {
    request asked = {.memory_out = memory, .offset_out = offset, .queue_out = queue};
    return protect(L, BODY(get_memory), asked, index, 0);
}

static void free_gl_buffer(void *buffer) {
    clua_gl_buffer_free(buffer);
}

static const clua_class gl_buffer_class = {
    .name = "gl_buffer", .size = sizeof(clua_gl_buffer), .release = free_gl_buffer};

/* Of a table in the registry, from each array that `clua_pushglbuffer` gave to its buffer. */
static const char gl_buffers_key;

void clua_open_host(lua_State *L) {
    clua_class_register(L, &gl_buffer_class);
    clua_push_weak_table(L, "k");
    lua_rawsetp(L, LUA_REGISTRYINDEX, &gl_buffers_key);
}

static int push_gl_buffer(lua_State *L) {
    const request *asked = lua_touserdata(L, REQUEST);
    clua_dtype dtype = check_dtype(L, asked);
    clua_shape shape = check_shape(L, asked);
    clua_context *context = clua_current_context(L);
    clua_array *result = clua_push_array(L, context);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &gl_buffers_key);
    lua_pushvalue(L, -2);
    clua_gl_buffer *buffer = clua_object_push(L, &gl_buffer_class);
    clua_error error = {0};
    while (!clua_gl_buffer_open(buffer, context, asked->gl_name, dtype, &shape, &error))
        clua_recover(L, &error);
    *result = clua_array_share(&buffer->array);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    return 1;
}

int clua_pushglbuffer(lua_State *L, unsigned buffer, const char *dtype, int ndim, const int64_t *shape) {
    request asked = {.gl_name = buffer, .dtype = dtype, .ndim = ndim, .shape = shape};
    return protect(L, BODY(push_gl_buffer), asked, 0, 1);
}

/* A script may have freed the array, and the buffer must go back to GL all the same. */
static clua_gl_buffer *check_gl_buffer(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &gl_buffers_key);
    lua_pushvalue(L, VALUE);
    if (lua_rawget(L, -2) == LUA_TNIL)
        clua_raise(L, "expected an array that clua_pushglbuffer gave, got %s", clua_describe(L, VALUE));
    return clua_object_check(L, -1, &gl_buffer_class);
}

static int acquire_gl(lua_State *L) {
    clua_gl_buffer *buffer = check_gl_buffer(L);
    clua_error error = {0};
    while (!clua_gl_buffer_acquire(buffer, &error)) clua_recover(L, &error);
    return 0;
}

int clua_acquiregl(lua_State *L, int index) {
    return protect(L, BODY(acquire_gl), (request){0}, index, 0);
}

static int release_gl(lua_State *L) {
    clua_gl_buffer *buffer = check_gl_buffer(L);
    clua_error error = {0};
    while (!clua_gl_buffer_release(buffer, &error)) clua_recover(L, &error);
    clua_raise_faults(L, clua_array_context(&buffer->array));
    return 0;
}

int clua_releasegl(lua_State *L, int index) {
    return protect(L, BODY(release_gl), (request){0}, index, 0);
}

static int cap_memory(lua_State *L) {
    clua_cap_memory(L, ((const request *)lua_touserdata(L, REQUEST))->nbytes);
    return 0;
}

int clua_capmemory(lua_State *L, size_t nbytes) {
    return protect(L, BODY(cap_memory), (request){.nbytes = nbytes}, 0, 0);
}
