#include "repl.h"

#include "call.h"
#include "editor.h"
#include "loader.h"

#include <lauxlib.h>
#include <stdio.h>
#include <string.h>

typedef enum { COMPILED, UNFINISHED, MALFORMED } parse_result;

/* Pushes the function, or else the compiler's message. */
static parse_result compile(lua_State *L, const char *prefix, const char *text) {
    static const char mark[] = "<eof>";
    const char *source = lua_pushfstring(L, "%s%s", prefix, text);
    int status = luaL_loadbufferx(L, source, strlen(source), CLI_TYPED_CHUNK, "t");
    lua_remove(L, -2);
    if (status == LUA_OK) return COMPILED;
    size_t length;
    const char *message = lua_tolstring(L, -1, &length);
    bool at_end = length >= strlen(mark) && strcmp(message + length - strlen(mark), mark) == 0;
    return at_end ? UNFINISHED : MALFORMED;
}

/* A local would be gone by the next prompt, so a leading `local` is dropped where that leaves a statement. */
static parse_result compile_statement(lua_State *L, const char *text) {
    static const char local[] = "local ";
    const char *start = text + strspn(text, " \t");
    if (strncmp(start, local, strlen(local)) == 0) {
        if (compile(L, "", start + strlen(local)) == COMPILED) return COMPILED;
        lua_pop(L, 1);
    }
    return compile(L, "", text);
}

static parse_result compile_input(lua_State *L, const char *text) {
    parse_result as_expression = compile(L, "return ", text);
    if (as_expression == COMPILED) return COMPILED;
    lua_pop(L, 1);
    parse_result as_statement = compile_statement(L, text);
    return as_statement == MALFORMED ? as_expression : as_statement;
}

static cli_input read_line(lua_State *L, cli_editor *editor, const char *variable, const char *prompt) {
    int top = lua_gettop(L);
    lua_pushglobaltable(L);
    lua_pushstring(L, variable);
    if (lua_rawget(L, -2) == LUA_TSTRING) prompt = lua_tostring(L, -1);
    cli_input input = cli_editor_read(editor, prompt);
    if (input == CLI_LINE) lua_replace(L, ++top);
    lua_settop(L, top);
    return input;
}

/* Reads until the lines make a whole chunk. For CLI_LINE it leaves on top the function, or a message. */
static cli_input read_chunk(lua_State *L, cli_editor *editor) {
    cli_input input = read_line(L, editor, "_PROMPT", "> ");
    while (input == CLI_LINE && compile_input(L, lua_tostring(L, -1)) == UNFINISHED) {
        input = read_line(L, editor, "_PROMPT2", ">> ");
        if (input == CLI_END) return CLI_LINE;
        if (input == CLI_CANCELLED) break;
        lua_pushliteral(L, "\n");
        lua_replace(L, -3);
        lua_concat(L, 3);
    }
    return input;
}

static int help(lua_State *L) {
    clua_delegate(L, "cli.help", "text");
    puts(lua_tostring(L, -1));
    return 0;
}

/* Calls its argument, and prints what that returns. A bare `help` is taken for `help()`. */
static int evaluate(lua_State *L) {
    lua_call(L, 0, LUA_MULTRET);
    if (lua_gettop(L) == 1 && lua_tocfunction(L, 1) == help) lua_call(L, 0, 0);
    if (lua_gettop(L) == 0) return 0;
    luaL_checkstack(L, LUA_MINSTACK, "too many results to print");
    clua_delegate(L, "cli.inspect", "values");
    luaL_checkstack(L, LUA_MINSTACK, "too many results to print");
    lua_getglobal(L, "print");
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, 0);
    return 0;
}

static int run_chunk(lua_State *L) {
    if (!lua_isfunction(L, -1)) return LUA_ERRSYNTAX;
    lua_pushcfunction(L, evaluate);
    lua_insert(L, -2);
    return cli_call(L, 1, 0);
}

/* A script's own global of that name stays. */
static void install_help(lua_State *L) {
    lua_pushglobaltable(L);
    lua_pushliteral(L, "help");
    if (lua_rawget(L, -2) == LUA_TNIL) {
        lua_pushliteral(L, "help");
        lua_pushcfunction(L, help);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
}

void cli_repl(lua_State *L) {
    install_help(L);
    cli_editor *editor = cli_editor_push(L);
    int top = lua_gettop(L);
    for (cli_input input = CLI_LINE; input != CLI_END; lua_settop(L, top)) {
        input = read_chunk(L, editor);
        if (input == CLI_LINE)
            cli_report(L, run_chunk(L), "");
        else
            putchar('\n');
    }
    lua_pop(L, 1);
}
