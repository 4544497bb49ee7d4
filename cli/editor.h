/* Reading lines at the prompt: through libedit on a terminal, with history and completion, else plainly. */
#ifndef CLUA_CLI_EDITOR_H
#define CLUA_CLI_EDITOR_H

#include <lua.h>

typedef struct cli_editor cli_editor;

typedef enum { CLI_LINE, CLI_CANCELLED, CLI_END } cli_input;

/* Pushes the userdata that owns the editor. */
cli_editor *cli_editor_push(lua_State *L);

/* For CLI_LINE it pushes the line, without its end. */
cli_input cli_editor_read(cli_editor *editor, const char *prompt);

#endif
