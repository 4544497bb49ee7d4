/* Complex values on the host, and single values of every kind between Lua and the core. */
#ifndef CLUA_OBJECTS_COMPLEX_H
#define CLUA_OBJECTS_COMPLEX_H

#include "graph/scalar.h"
#include "object.h"

/* Its objects are clua_scalar values. */
extern const clua_class clua_complex_class;

/* False unless the value is a boolean, a number or a complex value. */
bool clua_test_scalar(lua_State *L, int index, clua_scalar *value);

void clua_push_scalar(lua_State *L, clua_scalar value);

#endif
