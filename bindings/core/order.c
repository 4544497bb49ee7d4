/* The sorting, selecting and counting kernels, for lua/clua/ to build on. */
#include "argument.h"
#include "core/snippet.h"
#include "module.h"
#include "objects/array.h"
#include "ops/select.h"
#include "ops/sort.h"
#include "ops/tally.h"
#include "state.h"

/* core.sort(a, descending, with_places) */
static int sort(lua_State *L) {
    bool descending = lua_toboolean(L, 2), with_places = lua_toboolean(L, 3);
    clua_array *result = clua_push_array(L, clua_array_context(clua_check_array(L, 1)));
    clua_error error = {0};
    while (!clua_array_sort(clua_check_array(L, 1), descending, with_places, result, &error))
        clua_recover(L, &error);
    return 1;
}

/* core.select(count, choice, mask, values) */
static int select_values(lua_State *L) {
    clua_checked_call count, choice;
    clua_array *result = clua_push_array(L, clua_array_context(clua_check_array(L, 3)));
    clua_dtype dtype = clua_check_array(L, 4)->dtype;
    clua_check_call(L, 1, 3, 3, &count);
    clua_check_call(L, 2, 3, 4, &choice);
    clua_error error = {0};
    while (!clua_array_select(&count.call, &choice.call, dtype, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.tally(fold, dtype, bins, keys, values) */
static int tally(lua_State *L) {
    clua_checked_call checked;
    clua_dtype dtype = clua_check_dtype(L, 2);
    int32_t bins = (int32_t)clua_check_count(L, 3, "bins");
    clua_array *result = clua_push_array(L, clua_array_context(clua_check_array(L, 4)));
    clua_check_call(L, 1, 4, 5, &checked);
    clua_error error = {0};
    while (!clua_array_tally(&checked.call, dtype, bins, result, &error)) clua_recover(L, &error);
    return 1;
}

void clua_open_order(lua_State *L) {
    static const clua_function private[] = {
        {"sort", sort, 3, 0}, {"select", select_values, 4, 0}, {"tally", tally, 5, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
