#define _GNU_SOURCE /* memfd_create, environ */
#include "display/gnuplot.h"

#include "io/output.h"

#include <errno.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* gnuplot's descriptors. They are files in memory, so neither side can block the other. The script is named
 * as a file, because gnuplot goes on after an error in commands from its standard input. */
enum { DATA, FIGURE, COMPLAINTS, SCRIPT, STREAMS };

static bool open_stream(FILE **stream, clua_span content, clua_error *error) {
    int descriptor = memfd_create("gnuplot", MFD_CLOEXEC);
    if (descriptor >= 0 && !(*stream = fdopen(descriptor, "w+"))) close(descriptor);
    if (!*stream) return clua_fail_system(error, "cannot start gnuplot");
    return clua_output_write(*stream, content.begin, clua_span_length(content), error) &&
           (fflush(*stream) == 0 || clua_fail_system(error, "cannot start gnuplot"));
}

static bool start(FILE *const *streams, pid_t *child, clua_error *error) {
    char *arguments[] = {"gnuplot", "--default-settings", "/dev/fd/3", NULL};
    posix_spawn_file_actions_t actions;
    int status = posix_spawn_file_actions_init(&actions);
    for (int k = 0; k < STREAMS && status == 0; k++)
        status = posix_spawn_file_actions_adddup2(&actions, fileno(streams[k]), k);
    if (status == 0) status = posix_spawnp(child, arguments[0], &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (status == ENOENT)
        return clua_fail(error, "this needs the package gnuplot-nox (no gnuplot is on PATH)");
    errno = status;
    return status == 0 || clua_fail_system(error, "cannot start gnuplot");
}

/* gnuplot echoes the command before it says what is wrong. */
static bool fail_with_last_line(FILE *complaints, clua_error *error) {
    char line[256], last[sizeof line] = "it gave no reason";
    rewind(complaints);
    while (fgets(line, sizeof line, complaints))
        if (*line != '\n') snprintf(last, sizeof last, "%.*s", (int)strcspn(line, "\n"), line);
    return clua_fail(error, "gnuplot failed: %s", last);
}

static bool run(FILE *const *streams, clua_error *error) {
    pid_t child = 0;
    int status;
    if (!start(streams, &child, error)) return false;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return clua_fail_system(error, "cannot wait for gnuplot");
    return (status == 0 && lseek(fileno(streams[FIGURE]), 0, SEEK_END) > 0) ||
           fail_with_last_line(streams[COMPLAINTS], error);
}

static bool copy_figure(FILE *file, void *figure, clua_error *error) {
    char piece[BUFSIZ];
    rewind(figure);
    for (size_t size; (size = fread(piece, 1, sizeof piece, figure)) > 0;)
        if (!clua_output_write(file, piece, size, error)) return false;
    return true;
}

bool clua_gnuplot_save(const char *path, clua_span script, clua_span data, clua_error *error) {
    const clua_span contents[STREAMS] = {[DATA] = data, [SCRIPT] = script};
    FILE *streams[STREAMS] = {0};
    bool ok = true;
    for (int k = 0; k < STREAMS && ok; k++) ok = open_stream(&streams[k], contents[k], error);
    ok = ok && run(streams, error) && clua_output_replace(path, copy_figure, streams[FIGURE], error);
    for (int k = 0; k < STREAMS; k++)
        if (streams[k]) fclose(streams[k]);
    return ok;
}
