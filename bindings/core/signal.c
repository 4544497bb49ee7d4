/* The step that cl.fft is built on. */
#include "argument.h"
#include "module.h"
#include "objects/array.h"
#include "ops/fft.h"
#include "state.h"

/* core.fft(a, kind, axis, length, expendable) */
static int transform(lua_State *L) {
    static const char *const kinds[] = {"forward", "inverse", "from_real", "to_real", NULL};
    static const char *const needs[] = {[CLUA_FFT_NEEDS_COMPLEX] = "complex",
                                        [CLUA_FFT_NEEDS_ROWS] = "rows",
                                        [CLUA_FFT_NEEDS_SMALL_FACTORS] = "small_factors",
                                        [CLUA_FFT_NEEDS_SHORTER] = "shorter"};
    const clua_array *input = clua_check_array(L, 1);
    clua_fft_request request = {.kind = (clua_fft_kind)luaL_checkoption(L, 2, NULL, kinds),
                                .axis = (int)clua_check_integer(L, 3, "axis") - 1,
                                .length = clua_check_integer(L, 4, "length"),
                                .expendable = lua_toboolean(L, 5)};
    clua_array *result = clua_push_array(L, clua_array_context(input));
    clua_fft_verdict verdict;
    clua_error error = {0};
    while (!clua_fft_transform(input, &request, &verdict, result, &error)) clua_recover(L, &error);
    if (verdict == CLUA_FFT_ACCEPTED) return 1;
    clua_object_free(L, -1);
    lua_pushnil(L);
    lua_pushstring(L, needs[verdict]);
    return 2;
}

void clua_open_signal(lua_State *L) {
    static const clua_function private[] = {{"fft", transform, 5, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
