/* CLBlast's matrix product, for lua/clua/linalg/matrices.lua. */
#include "ops/matmul.h"
#include "module.h"
#include "objects/array.h"

/* core.gemm(a, b) */
static int gemm(lua_State *L) {
    const clua_array *a = clua_check_array(L, 1);
    clua_array *result = clua_push_array(L, clua_array_context(a));
    clua_error error = {0};
    while (!clua_matmul(clua_check_array(L, 1), clua_check_array(L, 2), result, &error))
        clua_recover(L, &error);
    return 1;
}

void clua_open_matmul(lua_State *L) {
    static const clua_function private[] = {{"gemm", gemm, 2, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
