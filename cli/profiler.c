#include "profiler.h"

#include "runtime/profile.h"
#include "state.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* The profile stays until the process ends, since finalizers may launch kernels after the report. */
static struct {
    clua_profile *profile;
    const char *trace_path;
    FILE *trace;
    pid_t reporter; /* not a forked child; 0 once it has reported */
} run;

static void locate(const char *file, int line) {
    clua_profile_locate(run.profile, file, line);
}

static bool put(FILE *stream, void (*write)(const clua_profile_result *, clua_text *),
                const clua_profile_result *result) {
    clua_text text = {0};
    write(result, &text);
    bool written = !text.failed && fputs(text.data, stream) >= 0;
    clua_text_free(&text);
    return written;
}

bool cli_profiler_report(void) {
    if (run.reporter != getpid()) return true;
    run.reporter = 0;
    clua_profile_result result = clua_profile_finish(run.profile);
    fflush(stdout);
    put(stderr, clua_profile_write_table, &result);
    if (!run.trace) return true;
    bool written = put(run.trace, clua_profile_write_trace, &result);
    if (fclose(run.trace) == 0 && written) return true;
    fprintf(stderr, "clua: cannot write %s: %s\n", run.trace_path, strerror(errno));
    return false;
}

/* By the time of an `atexit` handler, the driver may be gone. */
static int report_and_exit(lua_State *L) {
    if (!lua_isboolean(L, 1)) luaL_optinteger(L, 1, 0);
    cli_profiler_report();
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

void cli_profiler_start(lua_State *L, const char *trace_path) {
    clua_error error;
    run.trace_path = trace_path;
    if (trace_path && !(run.trace = fopen(trace_path, "w")))
        luaL_error(L, "cannot write %s: %s", trace_path, strerror(errno));
    if (!(run.profile = clua_profile_create(trace_path != NULL, &error))) luaL_error(L, "%s", error.message);
    clua_use_profile(L, run.profile);
    clua_function_observe(locate);
    run.reporter = getpid();

    lua_getglobal(L, "os");
    lua_getfield(L, -1, "exit");
    lua_pushcclosure(L, report_and_exit, 1);
    lua_setfield(L, -2, "exit");
    lua_pop(L, 1);
}
