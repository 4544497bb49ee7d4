/* cl.clock, and the standard streams for cl.show, cl.plot and cl.progress, in states that may lack `io`. */
#include "argument.h"
#include "base/clock.h"
#include "module.h"
#include "notice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

static FILE *check_stream(lua_State *L) {
    static const char *const names[] = {"stdout", "stderr", NULL};
    return luaL_checkoption(L, 1, NULL, names) == 0 ? stdout : stderr;
}

static bool variable_is(const char *name, const char *value) {
    const char *text = getenv(name);
    return text && strcmp(text, value) == 0;
}

static int color_bits(void) {
    const char *refusal = getenv("NO_COLOR");
    if (refusal && *refusal) return 0;
    return variable_is("COLORTERM", "truecolor") || variable_is("COLORTERM", "24bit") ? 24 : 8;
}

/* core.terminal(stream) */
static int terminal(lua_State *L) {
    int file = fileno(check_stream(L));
    if (!clua_is_terminal(file)) return 0;
    struct winsize size = {0};
    ioctl(file, TIOCGWINSZ, &size);
    lua_pushinteger(L, size.ws_col ? size.ws_col : 80);
    lua_pushinteger(L, size.ws_row ? size.ws_row : 24);
    lua_pushinteger(L, color_bits());
    return 3;
}

/* core.write(stream, text) */
static int write_text(lua_State *L) {
    FILE *stream = check_stream(L);
    const char *text = clua_check_string(L, 2, "the text", NULL);
    if (stream == stderr) fflush(stdout);
    fputs(text, stream);
    return 0;
}

/* cl.clock() */
static int read_clock(lua_State *L) {
    lua_pushnumber(L, (double)clua_clock() / 1e9);
    return 1;
}

void clua_open_terminal(lua_State *L) {
    static const clua_function private[] = {{"terminal", terminal, 1, 0}, {"write", write_text, 2, 0}, {0}};
    static const clua_function public[] = {{"clock", read_clock, 0, 0}, {0}};
    clua_function_set_all(L, CLUA_PUBLIC, public);
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
