#include "hook.h"

static bool has_new_hook(const clua_interrupt *interrupt) {
    const clua_hook_watch *watch = (const clua_hook_watch *)interrupt;
    return lua_gethook(watch->main) != watch->before;
}

void clua_hook_watch_begin(lua_State *L, clua_hook_watch *watch) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    lua_State *main = lua_tothread(L, -1);
    lua_pop(L, 1);
    *watch = (clua_hook_watch){{has_new_hook}, main, lua_gethook(main)};
    clua_interrupt_watch(&watch->interrupt);
}

static int do_nothing(lua_State *L) {
    (void)L;
    return 0;
}

/* Any call gives the hook its turn. */
bool clua_hook_watch_end(lua_State *L, bool succeeded) {
    clua_interrupt_watch(NULL);
    if (succeeded) return true;
    lua_pushcfunction(L, do_nothing);
    lua_call(L, 0, 0);
    return false;
}
