/* Kernels in Lua. Calling one launches it. */
#ifndef CLUA_KERNEL_H
#define CLUA_KERNEL_H

#include "object.h"
#include "program/program.h"

void clua_push_kernel(lua_State *L, clua_program *program, const char *name);

#endif
