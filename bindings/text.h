/* A text that the Lua stack owns, so that an error cannot leak it. */
#ifndef CLUA_TEXT_H
#define CLUA_TEXT_H

#include "base/text.h"

#include <lua.h>

/* Pushes an empty one. */
clua_text *clua_push_text(lua_State *L);

#endif
