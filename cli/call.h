/* Running the user's code: with a hint and a traceback for errors, and Ctrl-C as one of them. */
#ifndef CLUA_CLI_CALL_H
#define CLUA_CLI_CALL_H

#include <lua.h>
#include <stdbool.h>

/* The chunk name of what is typed at the prompt. An error raised right there needs no traceback. */
#define CLI_TYPED_CHUNK "=input"

/* As lua_pcall. A second Ctrl-C ends the process, for code that never comes back to Lua. */
int cli_call(lua_State *L, int arguments, int results);

/* Whether Ctrl-C raised an error during the last `cli_call`. */
bool cli_was_interrupted(void);

/* True for LUA_OK. Otherwise it pops the error and prints it after `prefix`. */
bool cli_report(lua_State *L, int status, const char *prefix);

#endif
