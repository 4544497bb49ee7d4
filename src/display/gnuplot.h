/* Running gnuplot, with no shell and none of the user's settings. */
#ifndef CLUA_DISPLAY_GNUPLOT_H
#define CLUA_DISPLAY_GNUPLOT_H

#include "base/error.h"
#include "io/span.h"

/* Saves what the script draws, in one step. The script finds `data` in /dev/stdin, which is never read as
 * commands. On failure an old file at that path is as it was. */
bool clua_gnuplot_save(const char *path, clua_span script, clua_span data, clua_error *error);

#endif
