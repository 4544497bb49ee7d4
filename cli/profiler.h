/* `--profile`: a table of kernels when the program ends, and perhaps a trace. */
#ifndef CLUA_CLI_PROFILER_H
#define CLUA_CLI_PROFILER_H

#include <lua.h>
#include <stdbool.h>

/* Profiles the state, whose libraries are open. `trace_path` may be NULL; if it cannot be written, this
 * raises now rather than after the run. */
void cli_profiler_start(lua_State *L, const char *trace_path);

/* Reports, if a profile was started and has not been reported. `os.exit` does so too. False if the trace
 * could not be written. */
bool cli_profiler_report(void);

#endif
