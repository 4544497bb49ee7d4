/* The launches and the facts that lua/clua/base/kernels.lua is written on. */
#include "ops/algorithm.h"
#include "argument.h"
#include "core/snippet.h"
#include "module.h"
#include "objects/array.h"
#include "objects/context.h"
#include "state.h"

enum { FILES = 1, HOLES, NAME, GROUPS, GROUP, FIRST_ARGUMENT };

static void read_sizes(lua_State *L, int index, size_t sizes[3]) {
    clua_shape list = clua_check_shape(L, index);
    for (int k = 0; k < 3; k++) sizes[k] = k < list.ndim ? (size_t)list.lengths[k] : 1;
}

static clua_algorithm_argument check_argument(lua_State *L, int index) {
    if (lua_type(L, index) == LUA_TSTRING)
        return (clua_algorithm_argument){.bytes = lua_tostring(L, index), .size = lua_rawlen(L, index)};
    if (lua_istable(L, index) && clua_option_push(L, index, "update")) {
        const clua_array *array = clua_check_array(L, -1);
        lua_pop(L, 1);
        return (clua_algorithm_argument){array, .is_written = true, .is_view = true};
    }
    clua_operand operand = clua_check_operand(L, index);
    return (clua_algorithm_argument){operand.array, operand.kind == CLUA_OPERAND_WRITE,
                                     operand.kind == CLUA_OPERAND_ARRAY, operand.value,
                                     .dtype = operand.dtype};
}

/* core.launch(files, holes, name, groups, group, ...) */
static int launch(lua_State *L) {
    clua_algorithm_launch self;
    self.files = luaL_checkstring(L, FILES), self.holes = luaL_checkstring(L, HOLES);
    self.name = luaL_checkstring(L, NAME), self.count = lua_gettop(L) - GROUP;
    read_sizes(L, GROUPS, self.groups);
    read_sizes(L, GROUP, self.group);
    if (self.count > CLUA_MAX_ALGORITHM_ARGUMENTS) clua_raise(L, "%s has too many arguments", self.name);
    clua_context *context = NULL;
    size_t struct_bytes = 0;
    for (int k = 0; k < self.count; k++) {
        const clua_array *array = (self.arguments[k] = check_argument(L, FIRST_ARGUMENT + k)).array;
        if (array && context && clua_array_context(array) != context) clua_raise(L, CLUA_DIFFERENT_CONTEXTS);
        if (array) context = clua_array_context(array);
        struct_bytes += self.arguments[k].size;
    }
    if (struct_bytes > CLUA_MAX_ALGORITHM_STRUCTS)
        clua_raise(L, "the structs of %s are too large", self.name);
    if (!context) clua_raise(L, "at least one argument must be an array");
    clua_error error = {0};
    while (!clua_algorithm_perform(context, &self, &error)) clua_recover(L, &error);
    return 0;
}

/* core.profile(context) */
static int profile(lua_State *L) {
    clua_device_profile facts = clua_context_profile(clua_check_context(L, 1));
    lua_createtable(L, 0, 16);
#define FIELD(type, name) (lua_push##type(L, facts.name), lua_setfield(L, -2, #name))
    FIELD(boolean, is_cpu), FIELD(boolean, cpu_shapes), FIELD(boolean, fast_math), FIELD(boolean, inline_ptx);
    FIELD(boolean, ptx_adds_doubles), FIELD(boolean, has_long_atomics), FIELD(integer, matrix_units);
    FIELD(integer, lanes), FIELD(integer, compute_units), FIELD(integer, max_group_size);
    FIELD(integer, local_memory), FIELD(integer, memory);
#undef FIELD
    return 1;
}

void clua_open_algorithm(lua_State *L) {
    static const clua_function private[] = {
        {"launch", launch, CLUA_ANY_COUNT, 0}, {"profile", profile, 1, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
