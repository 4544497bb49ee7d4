/* Devices in Lua. */
#ifndef CLUA_DEVICE_H
#define CLUA_DEVICE_H

#include "object.h"
#include "runtime/device.h"

void clua_push_device(lua_State *L, cl_device_id id);

/* Borrowed from the stack; NULL for another type. */
cl_device_id clua_test_device(lua_State *L, int index);

#endif
