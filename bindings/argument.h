/* Reading arguments and option tables. In each function `what` names the value in an error. */
#ifndef CLUA_ARGUMENT_H
#define CLUA_ARGUMENT_H

#include "function.h"
#include "graph/dtype.h"
#include "graph/layout.h"

/* An integer or a whole float, never a string. */
int64_t clua_check_integer(lua_State *L, int index, const char *what);

/* The same, and not negative. */
size_t clua_check_count(lua_State *L, int index, const char *what);

/* A string, never a number. Without `length` to receive its size, one that holds a NUL is refused. */
const char *clua_check_string(lua_State *L, int index, const char *what, size_t *length);

clua_dtype clua_check_dtype(lua_State *L, int index);

/* Whether the value is a table, and not one of the objects that lua/clua/base/class.lua makes of tables. */
bool clua_is_table(lua_State *L, int index);

size_t clua_count_keys(lua_State *L, int table);

/* A list of up to CLUA_MAX_AXES integers of any sign, or one integer. */
clua_shape clua_check_integers(lua_State *L, int index, const char *what);

/* The same, as a valid shape. */
clua_shape clua_check_shape(lua_State *L, int index);

void clua_push_integers(lua_State *L, const int64_t *values, int count);

/* Accepts nothing, nil, or a table with only the keys in `known`, which spaces separate. Where "dtype" is
 * known, a bare string is replaced by {dtype = string}. */
void clua_check_options(lua_State *L, int index, const char *known);

/* Whether the value is a table with more than a list in it, which tells options from an omitted shape. */
bool clua_is_options(lua_State *L, int index);

/* Pushes the option and returns true, or pushes nothing if it is not given. */
bool clua_option_push(lua_State *L, int options, const char *key);

size_t clua_option_count(lua_State *L, int options, const char *key, size_t otherwise);
bool clua_option_boolean(lua_State *L, int options, const char *key, bool otherwise);
clua_dtype clua_option_dtype(lua_State *L, int options, clua_dtype otherwise);

/* The option's position in `choices`, which ends with NULL. */
int clua_option_choice(lua_State *L, int options, const char *key, const char *const *choices, int otherwise);

#endif
