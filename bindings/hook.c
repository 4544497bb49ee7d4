#include "hook.h"

static bool has_new_hook(const clua_interrupt *interrupt) {
    const clua_hook_watch *watch = (const clua_hook_watch *)interrupt;
    return lua_gethook(watch->main) != watch->before;
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

/* Any call gives the hook its turn. */
static void run_hook(lua_State *L) {
    lua_pushcfunction(L, do_nothing);
    lua_call(L, 0, 0);
}

void clua_hook_watch_begin(lua_State *L, clua_hook_watch *watch) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *main = lua_tothread(L, -1);
    lua_pop(L, 1);
    *watch = (clua_hook_watch){{has_new_hook}, main, lua_gethook(main)};
    if (watch->before) run_hook(L); /* the signal may have come already */
    clua_interrupt_watch(&watch->interrupt);
}

bool clua_hook_watch_end(lua_State *L, bool succeeded) {
    clua_interrupt_watch(NULL);
    if (!succeeded) run_hook(L);
    return succeeded;
}
