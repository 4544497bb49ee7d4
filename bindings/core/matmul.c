/* Matrix products, for lua/clua/linalg/product.lua. */
#include "ops/matmul.h"
#include "hook.h"
#include "module.h"
#include "objects/array.h"
#include "state.h"

static clua_multiplier check_multiplier(lua_State *L, int index) {
    static const char *const names[] = {
        [CLUA_BY_TILES] = "tiles", [CLUA_BY_OPENBLAS] = "openblas", [CLUA_BY_CLBLAST] = "clblast", NULL};
    return (clua_multiplier)luaL_checkoption(L, index, NULL, names);
}

/* core.has_multiplier(name) */
static int has_multiplier(lua_State *L) {
    lua_pushboolean(L, clua_multiplier_load(check_multiplier(L, 1), &(clua_error){0}));
    return 1;
}

static bool multiply(lua_State *L, clua_multiplier multiplier, clua_array *result, clua_error *error) {
    const clua_array *a = clua_check_array(L, 1), *b = clua_check_array(L, 2);
    clua_hook_watch watch;
    clua_hook_watch_begin(L, &watch);
    return clua_hook_watch_end(L, clua_matmul(multiplier, a, b, result, error));
}

/* core.matmul(a, b, multiplier) */
static int matmul(lua_State *L) {
    clua_multiplier multiplier = check_multiplier(L, 3);
    clua_array *result = clua_push_array(L, clua_array_context(clua_check_array(L, 1)));
    clua_error error = {0};
    while (!multiply(L, multiplier, result, &error)) {
        if (multiplier == CLUA_BY_CLBLAST && error.status == CL_INVALID_WORK_GROUP_SIZE) return 0;
        clua_recover(L, &error);
    }
    return 1;
}

void clua_open_matmul(lua_State *L) {
    static const clua_function private[] = {
        {"has_multiplier", has_multiplier, 1, 0}, {"matmul", matmul, 3, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
