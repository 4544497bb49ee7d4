#include "objects/kernel.h"

#include "argument.h"
#include "core/recording.h"
#include "module.h"
#include "objects/event.h"
#include "objects/image.h"
#include "objects/queue.h"
#include "objects/sampler.h"
#include "program/launch.h"
#include "state.h"
#include "value.h"

#include <inttypes.h>

/* The stack of a launch. */
enum { KERNEL = 1, SIZE, FIRST_ARGUMENT };

/* A launch with more takes its scratch memory from Lua. */
enum { USUAL_PARAMETERS = 16 };

static const clua_class kernel_class;
static const clua_class local_class = {.name = "local_memory", .size = sizeof(size_t)};

/* Sizes */

/* A number or a list of up to three. Returns how many there are. */
static cl_uint read_sizes(lua_State *L, int index, const char *what, size_t sizes[3]) {
    clua_shape list = clua_check_integers(L, index, what);
    if (list.ndim < 1 || list.ndim > 3)
        clua_raise(L, "%s has %d dimensions, but a launch has 1 to 3", what, list.ndim);
    for (int k = 0; k < list.ndim; k++) {
        if (list.lengths[k] < 0)
            clua_raise(L, "%s must not be negative, got %" PRId64, what, list.lengths[k]);
        sizes[k] = (size_t)list.lengths[k];
    }
    return (cl_uint)list.ndim;
}

/* Returns whether the option is given. The first that is sets the launch's dimensions. */
static bool option_sizes(lua_State *L, const char *key, size_t sizes[3], clua_launch *launch) {
    if (!clua_option_push(L, SIZE, key)) return false;
    cl_uint count = read_sizes(L, -1, key, sizes);
    if (launch->dimensions && count != launch->dimensions)
        clua_raise(L, "%s has %u dimensions, but the launch has %u", key, count, launch->dimensions);
    launch->dimensions = count;
    lua_pop(L, 1);
    return true;
}

static void read_size_options(lua_State *L, const clua_kernel *kernel, clua_launch *launch) {
    clua_check_options(L, SIZE, "global groups group offset queue wait_for");
    bool has_global = option_sizes(L, "global", launch->global, launch);
    bool has_groups = option_sizes(L, "groups", launch->global, launch);
    if (has_global == has_groups) clua_raise(L, "the size needs either global or groups");
    bool has_group = option_sizes(L, "group", launch->group, launch);
    option_sizes(L, "offset", launch->offset, launch);
    if (has_groups && !has_group && !kernel->required_group[0])
        clua_raise(L, "groups needs group, the size of each");
    for (cl_uint k = 0; k < launch->dimensions; k++) {
        size_t group = has_group ? launch->group[k] : kernel->required_group[k];
        if (has_group && group == 0) clua_raise(L, "group must be at least 1 in dimension %u, got 0", k + 1);
        if (has_groups && __builtin_mul_overflow(launch->global[k], group, &launch->global[k]))
            launch->global[k] = SIZE_MAX;
    }
    launch->order = clua_option_order(L, SIZE, kernel->program->context);
}

static void read_size(lua_State *L, const clua_kernel *kernel, clua_launch *launch) {
    if (lua_istable(L, SIZE) && lua_rawlen(L, SIZE) == 0)
        read_size_options(L, kernel, launch);
    else
        launch->dimensions = read_sizes(L, SIZE, "the launch's size", launch->global);
}

/* Arguments. Each reader's message reads on from the parameter's name. */

static bool check_context(const clua_kernel *kernel, const clua_context *context, clua_error *error) {
    return context == kernel->program->context ||
           clua_fail(error, "is given memory of another context than the program's");
}

static bool read_pointer(lua_State *L, int index, const clua_kernel *kernel, const clua_parameter *parameter,
                         clua_argument *argument, clua_error *error) {
    argument->size = sizeof(cl_mem);
    if (lua_isnil(L, index)) return true;
    argument->array = clua_to_memory(L, index, &parameter->type, parameter->written, error);
    if (!argument->array || !check_context(kernel, clua_array_context(argument->array), error)) return false;
    if (parameter->space != CLUA_IN_CONSTANT || clua_array_bytes(argument->array) <= kernel->constant_limit)
        return true;
    return clua_fail(error, "takes at most %" PRIu64 " bytes on this device, got %zu",
                     (uint64_t)kernel->constant_limit, clua_array_bytes(argument->array));
}

static bool read_local(lua_State *L, int index, clua_argument *argument, clua_error *error) {
    const size_t *size = clua_object_test(L, index, &local_class);
    if (!size) return clua_mismatch(L, index, "cl.local_memory(nbytes)", error);
    argument->size = *size;
    return true;
}

static bool read_image(lua_State *L, int index, const clua_kernel *kernel, const clua_parameter *parameter,
                       clua_argument *argument, clua_error *error) {
    if (parameter->type.dimensions == 0)
        return clua_fail(error, "is of a kind of image that clua does not make");
    argument->image = clua_test_image(L, index);
    if (!argument->image) return clua_mismatch(L, index, "an image", error);
    const clua_image *image = &argument->image->image;
    if (image->form.dimensions != parameter->type.dimensions)
        return clua_fail(error, "takes a %d-D image, got a %d-D one", parameter->type.dimensions,
                         image->form.dimensions);
    if (parameter->written && image->form.access == CLUA_READ_ONLY)
        return clua_fail(error, "is written, but the image has access 'r'");
    if (parameter->read && image->form.access == CLUA_WRITE_ONLY)
        return clua_fail(error, "is read, but the image has access 'w'");
    return check_context(kernel, image->context, error);
}

typedef union {
    clua_lanes numbers;
    cl_sampler sampler;
} argument_room;

static bool read_sampler(lua_State *L, int index, const clua_kernel *kernel, clua_argument *argument,
                         argument_room *room, clua_error *error) {
    const clua_sampler *sampler = clua_test_sampler(L, index);
    if (!sampler) return clua_mismatch(L, index, "a sampler", error);
    clua_error fault = {0};
    while (!(room->sampler = clua_sampler_handle(kernel->program->context, sampler, &fault)))
        clua_recover(L, &fault);
    argument->bytes = &room->sampler, argument->size = sizeof(cl_sampler);
    return true;
}

static bool read_argument(lua_State *L, int index, const clua_kernel *kernel, const clua_parameter *parameter,
                          clua_argument *argument, argument_room *room, clua_error *error) {
    if (!clua_check_unfreed(L, index, error)) return false;
    if (parameter->space == CLUA_IN_LOCAL) return read_local(L, index, argument, error);
    if (parameter->space != CLUA_BY_VALUE) return read_pointer(L, index, kernel, parameter, argument, error);
    if (parameter->type.form == CLUA_CTYPE_IMAGE)
        return read_image(L, index, kernel, parameter, argument, error);
    if (parameter->type.form == CLUA_CTYPE_SAMPLER)
        return read_sampler(L, index, kernel, argument, room, error);
    argument->size = parameter->type.size;
    argument->bytes = clua_to_value(L, index, &parameter->type, &room->numbers, error);
    return argument->bytes;
}

static _Noreturn void refuse(lua_State *L, const clua_signature *signature, size_t k, const char *problem) {
    static const char *const spaces[] = {"", "global ", "constant ", "local "};
    const clua_parameter *parameter = &signature->parameters[k];
    clua_raise(L, "kernel '%s': parameter %zu, '%s' (%s%s%s), %s", signature->name, k + 1, parameter->name,
               spaces[parameter->space], parameter->declared, parameter->space ? " *" : "", problem);
}

/* A null pointer is an explicit nil, so a forgotten argument is still an error. */
static void check_count(lua_State *L, const clua_signature *signature) {
    if (lua_gettop(L) < SIZE)
        clua_raise(L, "kernel '%s' takes the launch's size, then its arguments", signature->name);
    size_t given = (size_t)(lua_gettop(L) - SIZE);
    if (given < signature->count)
        refuse(L, signature, given,
               lua_pushfstring(L, "is missing: the kernel takes %d arguments after the size, got %d",
                               (int)signature->count, (int)given));
    if (given > signature->count)
        clua_raise(L, "kernel '%s': too many arguments: it takes %zu after the size, got %zu",
                   signature->name, signature->count, given);
}

/* kernel(size, ...). Nothing is set on the kernel until every Lua call is over, since a finalizer may launch
 * it too. */
static int call(lua_State *L) {
    const clua_kernel *kernel = clua_object_check(L, KERNEL, &kernel_class);
    const clua_signature *signature = kernel->signature;
    check_count(L, signature);
    clua_launch launch = {0};
    read_size(L, kernel, &launch);

    clua_argument usual_arguments[USUAL_PARAMETERS], *arguments = usual_arguments;
    argument_room usual_rooms[USUAL_PARAMETERS], *rooms = usual_rooms;
    if (signature->count > USUAL_PARAMETERS) {
        arguments = lua_newuserdatauv(L, signature->count * sizeof *arguments, 0);
        rooms = lua_newuserdatauv(L, signature->count * sizeof *rooms, 0);
    }
    clua_error error;
    for (size_t k = 0; k < signature->count; k++) {
        arguments[k] = (clua_argument){0};
        if (!read_argument(L, FIRST_ARGUMENT + (int)k, kernel, &signature->parameters[k], &arguments[k],
                           &rooms[k], &error))
            refuse(L, signature, k, error.message);
        if (arguments[k].image) clua_keep_for_recording(L, FIRST_ARGUMENT + (int)k);
    }
    if (kernel->program->context->recorder) clua_keep_for_recording(L, KERNEL);

    launch.order.event = clua_push_event(L, kernel->program->context);
    error.retried = false;
    while (!clua_kernel_launch(kernel, &launch, arguments, &error)) {
        if (!error.out_of_memory || error.retried)
            clua_raise(L, "kernel '%s': %s", signature->name, error.message);
        clua_recover(L, &error);
    }
    return 1;
}

static int to_string(lua_State *L) {
    const clua_kernel *kernel = clua_object_is_freed(L, 1) ? NULL : clua_object_check(L, 1, &kernel_class);
    lua_pushfstring(L, "kernel: %s", kernel ? kernel->signature->name : "freed");
    return 1;
}

static void release_kernel(void *object) {
    clua_kernel_release(object);
}

static const clua_class kernel_class = {
    .name = "kernel",
    .size = sizeof(clua_kernel),
    .release = release_kernel,
    .metamethods =
        (const clua_function[]){{"__call", call, CLUA_ANY_COUNT, 0}, {"__tostring", to_string, 1, 0}, {0}},
};

void clua_push_kernel(lua_State *L, clua_program *program, const char *name) {
    clua_kernel *kernel = clua_object_push(L, &kernel_class);
    clua_error error = {0};
    while (!clua_kernel_create(program, name, kernel, &error)) clua_recover(L, &error);
}

/* cl.local_memory(nbytes) */
static int local_memory(lua_State *L) {
    size_t size = clua_check_count(L, 1, "nbytes");
    if (size == 0) clua_raise(L, "nbytes must be at least 1, got 0");
    *(size_t *)clua_object_push(L, &local_class) = size;
    return 1;
}

void clua_open_kernel(lua_State *L) {
    static const clua_function public[] = {{"local_memory", local_memory, 1, 0}, {0}};
    clua_class_register(L, &kernel_class);
    clua_class_register(L, &local_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
