/* The command line of the clua program. */
#ifndef CLUA_CLI_OPTIONS_H
#define CLUA_CLI_OPTIONS_H

#include "base/error.h"

/* -e, -l or -W. These run in the order given. */
typedef struct {
    char letter;
    const char *value;
} cli_step;

/* Its strings are borrowed from `argv`. */
typedef struct {
    int argc;
    char **argv;
    int script; /* its place in `argv`, or 0 */
    bool script_is_stdin;
    bool interactive, version, help, devices, ignore_environment, executes;
    bool profile;
    const char *trace_path; /* or NULL */
    cli_step *steps;
    int step_count;
} cli_options;

extern const char cli_usage[];

/* Call cli_options_free whatever this returns. */
bool cli_options_parse(int argc, char **argv, cli_options *options, clua_error *error);

void cli_options_free(cli_options *options);

#endif
