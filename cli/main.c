/* The clua program: Lua's standalone interpreter, with the module in the global `cl`. */
#include "call.h"
#include "clua.h"
#include "loader.h"
#include "mpi_module.h"
#include "options.h"
#include "profiler.h"
#include "repl.h"
#include "runtime/binary.h"
#include "runtime/inventory.h"
#include "runtime/settings.h"

#include <lauxlib.h>
#include <lualib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define PREFIX "clua: "

/* Runs the chunk that a load left with this status. */
static bool run_loaded(lua_State *L, int status) {
    return cli_report(L, status == LUA_OK ? cli_call(L, 0, 0) : status, PREFIX);
}

static bool run_string(lua_State *L, const char *source, const char *name) {
    return run_loaded(L, luaL_loadbuffer(L, source, strlen(source), name));
}

static bool run_init(lua_State *L) {
    const char *name = getenv("LUA_INIT_5_4") ? "=LUA_INIT_5_4" : "=LUA_INIT";
    const char *init = getenv(name + 1);
    if (!init) return true;
    return *init == '@' ? run_loaded(L, luaL_loadfile(L, init + 1)) : run_string(L, init, name);
}

/* `request` is "module" or "global=module". */
static bool require_library(lua_State *L, const char *request) {
    size_t length = strcspn(request, "=");
    const char *global = lua_pushlstring(L, request, length);
    lua_getglobal(L, "require");
    lua_pushstring(L, request[length] ? request + length + 1 : request);
    bool loaded = cli_report(L, cli_call(L, 1, 1), PREFIX);
    if (loaded) lua_setglobal(L, global);
    lua_pop(L, 1);
    return loaded;
}

static bool run_step(lua_State *L, cli_step step) {
    if (step.letter == 'e') return run_string(L, step.value, "=(command line)");
    if (step.letter == 'l') return require_library(L, step.value);
    lua_warning(L, "@on", 0);
    return true;
}

/* The script's arguments come from `arg`, which -e or LUA_INIT may have changed. */
static int push_arguments(lua_State *L) {
    if (lua_getglobal(L, "arg") != LUA_TTABLE) luaL_error(L, "'arg' is not a table");
    int table = lua_gettop(L), count = (int)luaL_len(L, table);
    luaL_checkstack(L, count + LUA_MINSTACK, "too many arguments to the script");
    for (int k = 1; k <= count; k++) lua_rawgeti(L, table, k);
    lua_remove(L, table);
    return count;
}

static bool run_script(lua_State *L, const cli_options *options) {
    int status = luaL_loadfile(L, options->script_is_stdin ? NULL : options->argv[options->script]);
    if (status == LUA_OK) status = cli_call(L, push_arguments(L), 0);
    return cli_report(L, status, PREFIX);
}

static int watch_for_missing_names(lua_State *L) {
    return clua_delegate(L, "cli.misses", "watch");
}

static void open_libraries(lua_State *L, const cli_options *options) {
    lua_pushboolean(L, options->ignore_environment);
    lua_setfield(L, LUA_REGISTRYINDEX, "LUA_NOENV");
    luaL_openlibs(L);
    luaL_requiref(L, "clua", luaopen_clua, 0);
    lua_setglobal(L, "cl");
    lua_pushcfunction(L, watch_for_missing_names);
    lua_call(L, 0, 0);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
    lua_pushcfunction(L, luaopen_clua_window);
    lua_setfield(L, -2, "clua.window");
    lua_pop(L, 1);
    cli_preload_mpi(L);

    lua_newtable(L);
    for (int k = 0; k < options->argc; k++) {
        lua_pushstring(L, options->argv[k]);
        lua_rawseti(L, -2, k - options->script);
    }
    lua_setglobal(L, "arg");
}

static bool run(lua_State *L, const cli_options *options) {
    bool idle = !options->script && !options->executes && !options->version;
    bool interactive = options->interactive || (idle && isatty(STDIN_FILENO));
    if (options->version || interactive)
        printf("clua %s (%s)%s\n", CLUA_VERSION, LUA_RELEASE, interactive ? ". Type help() for help." : "");

    if (!options->ignore_environment && !run_init(L)) return false;
    for (int k = 0; k < options->step_count; k++)
        if (!run_step(L, options->steps[k])) return false;
    if (options->script && !run_script(L, options)) return false;
    if (interactive) cli_repl(L);
    return interactive || !idle || run_loaded(L, luaL_loadfile(L, NULL));
}

static int protected_main(lua_State *L) {
    const cli_options *options = lua_touserdata(L, 1);
    open_libraries(L, options);
    if (options->profile) cli_profiler_start(L, options->trace_path);
    /* Most arrays die young, and a young collection frees them without a walk over the whole heap. */
    lua_gc(L, LUA_GCGEN, 0, 0);
    lua_pushboolean(L, run(L, options));
    return 1;
}

static bool interpret(const cli_options *options) {
    lua_State *L = luaL_newstate();
    if (!L) {
        fputs(PREFIX "not enough memory\n", stderr);
        return false;
    }
    lua_pushcfunction(L, protected_main);
    lua_pushlightuserdata(L, (void *)options);
    bool succeeded = cli_report(L, lua_pcall(L, 1, 1, 0), PREFIX) && lua_toboolean(L, -1);
    if (!succeeded && cli_was_interrupted()) clua_binary_abandon();
    succeeded &= cli_profiler_report();
    fflush(stdout); /* closing may take a while to save binaries */
    lua_close(L);
    return succeeded;
}

/* Fails if there are none. */
static bool list_devices(void) {
    clua_settings settings;
    clua_text report = {0};
    clua_error error = {0};
    size_t count = 0;
    bool listed =
        clua_settings_load(&settings, &error) && clua_device_report(settings.device, &report, &count, &error);
    if (listed)
        fputs(report.data, stdout);
    else
        fprintf(stderr, PREFIX "%s\n", error.message);
    clua_text_free(&report);
    return listed && count > 0;
}

static bool obey(const cli_options *options) {
    if (options->help) return fputs(cli_usage, stdout) >= 0;
    return options->devices ? list_devices() : interpret(options);
}

int main(int argc, char **argv) {
    cli_options options;
    clua_error error = {0};
    bool parsed = cli_options_parse(argc, argv, &options, &error);
    if (!parsed) fprintf(stderr, PREFIX "%s\n%s", error.message, cli_usage);
    bool succeeded = parsed && obey(&options);
    cli_options_free(&options);
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
