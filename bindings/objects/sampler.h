/* Samplers in Lua. */
#ifndef CLUA_OBJECTS_SAMPLER_H
#define CLUA_OBJECTS_SAMPLER_H

#include "runtime/image.h"

#include <lua.h>

/* Borrowed from the stack; NULL for another type. */
const clua_sampler *clua_test_sampler(lua_State *L, int index);

#endif
