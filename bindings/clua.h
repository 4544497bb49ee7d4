/* clua's interface for host programs. */
#ifndef CLUA_H
#define CLUA_H

#include <lua.h>

#define CLUA_API __attribute__((visibility("default")))

/* For `luaL_requiref(L, "clua", luaopen_clua, 0)`. */
CLUA_API int luaopen_clua(lua_State *L);

#endif
