#include "ops/fft/hush.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

clua_hush clua_hush_begin(void) {
    int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
    if (original < 0) return (clua_hush){0};
    FILE *held = tmpfile();
    if (held && dup2(fileno(held), STDERR_FILENO) >= 0) return (clua_hush){held, original};
    if (held) fclose(held);
    close(original);
    return (clua_hush){0};
}

static bool counts_warnings(const char *line) {
    line += strspn(line, "0123456789");
    return strcmp(line, " warning generated.\n") == 0 || strcmp(line, " warnings generated.\n") == 0;
}

void clua_hush_end(clua_hush hush) {
    if (!hush.held) return;
    dup2(hush.original, STDERR_FILENO);
    close(hush.original);
    rewind(hush.held);
    for (char line[256]; fgets(line, sizeof line, hush.held);)
        if (!counts_warnings(line)) fputs(line, stderr);
    fclose(hush.held);
}
