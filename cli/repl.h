/* The interactive prompt. */
#ifndef CLUA_CLI_REPL_H
#define CLUA_CLI_REPL_H

#include <lua.h>

/* Returns at the end of the input. */
void cli_repl(lua_State *L);

#endif
