/* Column names. One that a spreadsheet would run as a formula, or that anything would take for a number, is
 * written after an apostrophe, which reading removes again. */
#ifndef CLUA_IO_TABLE_NAMES_H
#define CLUA_IO_TABLE_NAMES_H

#include "base/text.h"
#include "io/span.h"

/* Appends the names in the line's first `count` cells, each ended by a NUL. */
void clua_names_parse(clua_text *names, clua_span line, char separator, size_t count);

/* Appends such names as a line, without its end. */
void clua_names_format(clua_text *line, const clua_text *names, char separator);

#endif
