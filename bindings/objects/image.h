/* Images and samplers in Lua. */
#ifndef CLUA_IMAGE_H
#define CLUA_IMAGE_H

#include "object.h"
#include "ops/pixels.h"

/* Both are borrowed from the stack, and NULL for another type. */
clua_pixels *clua_test_image(lua_State *L, int index);
const clua_sampler *clua_test_sampler(lua_State *L, int index);

#endif
