/* Figures in files, for cl.plot and cl.show. */
#include "argument.h"
#include "display/gnuplot.h"
#include "module.h"

static clua_span check_bytes(lua_State *L, int index, const char *what) {
    size_t length;
    const char *bytes = clua_check_string(L, index, what, &length);
    return (clua_span){bytes, bytes + length};
}

/* core.gnuplot(path, script, data) */
static int gnuplot(lua_State *L) {
    const char *path = clua_check_string(L, 1, "file", NULL);
    clua_error error = {0};
    if (!clua_gnuplot_save(path, check_bytes(L, 2, "the script"), check_bytes(L, 3, "the data"), &error))
        clua_raise(L, "%.4096s: %s", path, error.message);
    return 0;
}

void clua_open_figures(lua_State *L) {
    static const clua_function private[] = {{"gnuplot", gnuplot, 3, 0}, {0}};
    clua_function_set_all(L, CLUA_PRIVATE, private);
}
