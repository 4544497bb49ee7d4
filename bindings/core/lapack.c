/* LAPACK's routines, for lua/clua/linalg/lapack.lua. */
#include "ops/lapack.h"
#include "argument.h"
#include "hook.h"
#include "module.h"
#include "objects/array.h"
#include "state.h"

enum { ROUTINE = 1, OPTIONS, FIRST_OPERAND };

static bool perform(lua_State *L, const clua_lapack_call *call, clua_error *error) {
    clua_hook_watch watch;
    clua_hook_watch_begin(L, &watch);
    return clua_hook_watch_end(L, clua_lapack_perform(call, error));
}

/* core.lapack(routine, options, ...) */
static int lapack(lua_State *L) {
    clua_lapack_call call = {luaL_checkstring(L, ROUTINE), .count = lua_gettop(L) - OPTIONS};
    call.options.is_lower = clua_option_boolean(L, OPTIONS, "lower", false);
    call.options.unit_diagonal = clua_option_boolean(L, OPTIONS, "unit", false);
    call.options.rcond = clua_option_push(L, OPTIONS, "rcond") ? lua_tonumber(L, -1) : 0;
    const clua_context *context = clua_array_context(clua_check_array(L, FIRST_OPERAND));
    for (int k = 0; k < call.count; k++) {
        call.operands[k] = clua_check_array(L, FIRST_OPERAND + k);
        if (clua_array_context(call.operands[k]) != context) clua_raise(L, CLUA_DIFFERENT_CONTEXTS);
    }
    clua_error error = {0};
    while (!perform(L, &call, &error)) clua_recover(L, &error);
    return 0;
}

/* core.has_lapack() */
static int has_lapack(lua_State *L) {
    lua_pushboolean(L, clua_lapack_load(&(clua_error){0}));
    return 1;
}

void clua_open_lapack(lua_State *L) {
    static const clua_function private[] = {
        {"lapack", lapack, OPTIONS + CLUA_MAX_LAPACK_OPERANDS, 0}, {"has_lapack", has_lapack, 0, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
