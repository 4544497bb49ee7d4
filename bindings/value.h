/* Lua values as values of OpenCL C's types. */
#ifndef CLUA_VALUE_H
#define CLUA_VALUE_H

#include "object.h"
#include "program/ctype.h"

/* Room for any scalar or vector. */
typedef struct {
    _Alignas(double) unsigned char bytes[CLUA_MAX_LANES * sizeof(double)];
} clua_lanes;

/* The `type->size` bytes of a scalar, a vector or a struct: in `room`, or in the string that is given. On a
 * mismatch it returns NULL, with a message that reads on from the name of what takes the value. */
const void *clua_to_value(lua_State *L, int index, const clua_ctype *type, clua_lanes *room,
                          clua_error *error);

/* The same for an array or a buffer that a pointer to the type may point at, borrowed from the stack. */
const clua_array *clua_to_memory(lua_State *L, int index, const clua_ctype *type, bool written,
                                 clua_error *error);

/* Returns false, with "takes `wanted`, got ..." as the message. */
bool clua_mismatch(lua_State *L, int index, const char *wanted, clua_error *error);

/* The same for a freed object; true for any other value. */
bool clua_check_unfreed(lua_State *L, int index, clua_error *error);

/* Pushes a clua.core.CType. */
void clua_push_ctype(lua_State *L, const clua_ctype *type);

#endif
