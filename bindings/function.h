/* Functions that Lua can call, and the errors that they raise. */
#ifndef CLUA_FUNCTION_H
#define CLUA_FUNCTION_H

#include "base/error.h"

#include <lauxlib.h>
#include <lua.h>

enum { CLUA_ANY_COUNT = -1 };

/* Lists of these are static, and end with {0}. */
typedef struct {
    const char *name;
    lua_CFunction call;
    int arguments; /* the most it takes, `self` included, or CLUA_ANY_COUNT */
    int tag;       /* tells apart the names that share one `call` */
} clua_function;

/* Every function is entered through one wrapper, which refuses surplus arguments and lends errors its name.
 */
void clua_function_push(lua_State *L, const clua_function *function);

/* Sets each as a field of the table at `table`. */
void clua_function_set_all(lua_State *L, int table, const clua_function *functions);

/* Whether the running function was reached through an operator. */
bool clua_function_is_metamethod(lua_State *L);

/* The tag of the running function. */
int clua_function_tag(lua_State *L);

/* From now on, tells `observe` the user's line whenever a function is entered. It is for the clua program's
 * profiler, and holds for the whole process. */
void clua_function_observe(void (*observe)(const char *file, int line));

/* Whether a frame, which lua_getinfo has filled for "S", is neither C nor clua's own Lua code. */
bool clua_is_user_frame(const lua_Debug *frame);

/* Raises "file:line: name: message", with the user's line and the name of the clua function that it called,
 * however deep in clua's own Lua code the fault was found. The format is printf's. */
_Noreturn void clua_raise(lua_State *L, const char *format, ...) CLUA_PRINTF(2);

/* Pushes a short account of a value for a message, such as `2.5`, `'abc'` or `a table`, and returns it. */
const char *clua_describe(lua_State *L, int index);

/* While the module opens: names the function that has the first say on a userdata. It gives the account, or
 * nothing. */
void clua_set_describer(lua_State *L, lua_CFunction describer);

#endif
