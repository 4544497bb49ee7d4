/* A loop inside a kernel, for lua/clua/functions/iterate.lua. */
#include "argument.h"
#include "base/serial.h"
#include "exec/loop.h"
#include "module.h"
#include "objects/array.h"
#include "state.h"

/* core.loop_state(first, number) */
static int state(lua_State *L) {
    const clua_array *first = clua_check_array(L, 1);
    int number = (int)clua_check_integer(L, 2, "number") - 1;
    clua_array *result = clua_push_array(L, clua_array_context(first));
    clua_error error = {0};
    while (!clua_loop_state(first, number, result, &error)) clua_recover(L, &error);
    return 1;
}

/* core.loop_step(first, begins) */
static int mark_step(lua_State *L) {
    clua_array_context(clua_check_array(L, 1))->loop_step = lua_toboolean(L, 2) ? clua_serial() : 0;
    return 0;
}

static const clua_array *check_entry(lua_State *L, int list, int k) {
    lua_rawgeti(L, list, k + 1);
    const clua_array *array = clua_check_array(L, -1);
    lua_pop(L, 1);
    return array;
}

/* core.loop(firsts, nexts, active, times, results) */
static int run(lua_State *L) {
    clua_loop loop = {.active = clua_check_array(L, 3),
                      .count = (int)lua_rawlen(L, 1),
                      .times = (int32_t)clua_check_integer(L, 4, "times")};
    luaL_argcheck(L, loop.count >= 1 && loop.count <= CLUA_MAX_LOOP_STATES, 1, "too many or too few states");
    const clua_array *results[CLUA_MAX_LOOP_STATES];
    for (int k = 0; k < loop.count; k++)
        loop.firsts[k] = check_entry(L, 1, k), loop.nexts[k] = check_entry(L, 2, k),
        results[k] = check_entry(L, 5, k);
    clua_error error = {0};
    while (!clua_loop_run(&loop, results, &error)) clua_recover(L, &error);
    return 0;
}

void clua_open_iteration(lua_State *L) {
    static const clua_function private[] = {
        {"loop_state", state, 2, 0}, {"loop_step", mark_step, 2, 0}, {"loop", run, 5, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
