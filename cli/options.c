#include "options.h"

#include <stdlib.h>
#include <string.h>

const char cli_usage[] = "usage: clua [options] [script [args]]\n"
                         "  -e stat        execute the string 'stat'\n"
                         "  -i             enter the REPL after running 'script'\n"
                         "  -l mod         require 'mod' into the global 'mod'\n"
                         "  -l g=mod       require 'mod' into the global 'g'\n"
                         "  -v, --version  show the version\n"
                         "  -E             ignore LUA_INIT, LUA_PATH and LUA_CPATH\n"
                         "  -W             turn Lua's warnings on\n"
                         "  --devices      list the OpenCL devices\n"
                         "  --profile      end with a table of kernels and their times\n"
                         "  --profile=file and write a trace for Perfetto to 'file'\n"
                         "  -h, --help     show this text\n"
                         "  --             stop handling options\n"
                         "  -              stop handling options, and run standard input\n";

static bool is(const char *word, const char *option) {
    return strcmp(word, option) == 0;
}

/* The flag that an option sets, or NULL. */
static bool *find_flag(cli_options *options, const char *word) {
    if (is(word, "-i")) return &options->interactive;
    if (is(word, "-v") || is(word, "--version")) return &options->version;
    if (is(word, "-h") || is(word, "--help")) return &options->help;
    if (is(word, "-E")) return &options->ignore_environment;
    if (is(word, "--devices")) return &options->devices;
    if (is(word, "--profile")) return &options->profile;
    return NULL;
}

/* Takes the option at `*at`, and moves past its value if that is a word of its own. */
static bool parse_option(cli_options *options, int *at, clua_error *error) {
    const char *word = options->argv[*at];
    bool *flag = find_flag(options, word);
    if (flag) return *flag = true;
    if (strncmp(word, "--profile=", strlen("--profile=")) == 0) {
        options->profile = true;
        options->trace_path = word + strlen("--profile=");
        return *options->trace_path || clua_fail(error, "'%s' needs a file name", word);
    }

    cli_step step = {word[1], word + 2};
    if (step.letter == 'e' || step.letter == 'l') {
        if (!*step.value) step.value = options->argv[++*at];
        if (!step.value) return clua_fail(error, "'%s' needs an argument", word);
    } else if (!is(word, "-W")) {
        return clua_fail(error, "unrecognized option '%s'", word);
    }
    options->executes |= step.letter == 'e';
    options->steps[options->step_count++] = step;
    return true;
}

bool cli_options_parse(int argc, char **argv, cli_options *options, clua_error *error) {
    *options = (cli_options){.argc = argc, .argv = argv};
    options->steps = clua_allocate(((size_t)argc + 1) * sizeof(cli_step), error);
    if (!options->steps) return false;

    int at = 1;
    for (; at < argc && argv[at][0] == '-' && argv[at][1] && !is(argv[at], "--"); at++)
        if (!parse_option(options, &at, error)) return false;
    options->script_is_stdin = at < argc && is(argv[at], "-");
    if (at < argc && is(argv[at], "--")) at++;
    if (at < argc) options->script = at;
    return true;
}

void cli_options_free(cli_options *options) {
    free(options->steps);
}
