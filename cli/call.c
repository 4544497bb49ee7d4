#include "call.h"

#include "function.h"
#include "loader.h"

#include <lauxlib.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A signal handler has no other way to reach the state. */
static lua_State *volatile running;
static bool interrupted;

/* The level of the innermost frame of the user's own code, or -1. */
static int find_user_frame(lua_State *L, lua_Debug *frame) {
    for (int level = 0; lua_getstack(L, level, frame); level++)
        if (lua_getinfo(L, "S", frame) && clua_is_user_frame(frame)) return level;
    return -1;
}

static void stop(lua_State *L, lua_Debug *event) {
    lua_Debug frame = *event;
    lua_sethook(L, NULL, 0, 0);
    interrupted = true;
    if (isatty(STDERR_FILENO)) fputc('\n', stderr); /* past the terminal's "^C" */
    luaL_where(L, find_user_frame(L, &frame));
    lua_pushliteral(L, "interrupted!");
    lua_concat(L, 2);
    lua_error(L);
}

/* Setting a hook is the one thing that Lua allows from a signal handler. */
static void interrupt(int number) {
    (void)number;
    lua_sethook(running, stop, LUA_MASKCALL | LUA_MASKRET | LUA_MASKLINE | LUA_MASKCOUNT, 1);
}

static int delegate_hint(lua_State *L) {
    return clua_delegate(L, "cli.hints", "add");
}

/* Gives the message at index 1 a hint, if it is of a name that clua lacks. It stays as it is if that fails.
 */
static void add_hint(lua_State *L) {
    lua_Debug frame;
    if (!strstr(lua_tostring(L, 1), "a nil value (") || !lua_getstack(L, 1, &frame)) return;
    int top = lua_gettop(L);
    lua_pushcfunction(L, delegate_hint);
    lua_pushvalue(L, 1);
    const char *name;
    for (int k = 1; lua_checkstack(L, 1) && (name = lua_getlocal(L, &frame, k)); k++)
        if (strcmp(name, "(temporary)") != 0) lua_pop(L, 1);
    if (lua_pcall(L, lua_gettop(L) - top - 1, 1, 0) == LUA_OK) lua_replace(L, 1);
    lua_settop(L, top);
}

/* The traceback starts at the function that the user's code called, and leaves out clua's insides. */
static int add_traceback(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) add_hint(L);
    const char *message = lua_tostring(L, 1);
    if (!message && luaL_callmeta(L, 1, "__tostring") && lua_type(L, -1) == LUA_TSTRING) return 1;
    if (!message) message = lua_pushfstring(L, "(error object is a %s value)", luaL_typename(L, 1));

    lua_Debug frame;
    int level = find_user_frame(L, &frame);
    if (level < 0 || (*frame.what == 'm' && strcmp(frame.source, CLI_TYPED_CHUNK) == 0)) return 1;
    luaL_traceback(L, L, message, level > 1 ? level - 1 : 1);
    return 1;
}

int cli_call(lua_State *L, int arguments, int results) {
    int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, add_traceback);
    lua_insert(L, handler);

    struct sigaction action = {.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND}, before;
    sigemptyset(&action.sa_mask);
    running = L;
    interrupted = false;
    sigaction(SIGINT, &action, &before);
    int status = lua_pcall(L, arguments, results, handler);
    sigaction(SIGINT, &before, NULL);
    if (lua_gethook(L) == stop) lua_sethook(L, NULL, 0, 0);

    lua_remove(L, handler);
    return status;
}

bool cli_was_interrupted(void) {
    return interrupted;
}

bool cli_report(lua_State *L, int status, const char *prefix) {
    if (status == LUA_OK) return true;
    const char *message = lua_tostring(L, -1);
    fflush(stdout);
    fprintf(stderr, "%s%s\n", prefix, message ? message : "(error object is not a string)");
    lua_pop(L, 1);
    return false;
}
