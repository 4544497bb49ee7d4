/* Ctrl-C during a long call of the core. A Lua program answers the signal by setting a hook, which would not
 * run until the call was over, so the core watches for a new hook. */
#ifndef CLUA_HOOK_H
#define CLUA_HOOK_H

#include "base/interrupt.h"

#include <lua.h>

typedef struct {
    clua_interrupt interrupt;
    lua_State *main;
    lua_Hook before;
} clua_hook_watch;

/* Both may raise the hook's error, and no other may come between them. The second returns `succeeded`. */
void clua_hook_watch_begin(lua_State *L, clua_hook_watch *watch);
bool clua_hook_watch_end(lua_State *L, bool succeeded);

#endif
