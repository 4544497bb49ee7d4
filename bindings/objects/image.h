/* Images in Lua. */
#ifndef CLUA_IMAGE_H
#define CLUA_IMAGE_H

#include "object.h"
#include "ops/pixels.h"

/* Borrowed from the stack; NULL for another type. */
clua_pixels *clua_test_image(lua_State *L, int index);

#endif
