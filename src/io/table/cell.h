/* Cutting text into lines, and lines into cells. */
#ifndef CLUA_IO_TABLE_CELL_H
#define CLUA_IO_TABLE_CELL_H

#include "io/span.h"

/* The text must be followed by a NUL, and hold none. */
typedef struct {
    clua_span rest;
    size_t number; /* of the line last taken, from 1 */
} clua_lines;

/* Takes a line without its end, which is LF, CR, CR LF, or the CR CR LF of text translated twice. */
bool clua_lines_next(clua_lines *lines, clua_span *line);

/* Without the spaces and tabs around it. */
clua_span clua_line_trim(clua_span line);

/* It begins with #, and not as a spreadsheet's #N/A or #DIV/0! does. */
bool clua_line_is_comment(clua_span line);

/* A space as separator stands for any run of spaces and tabs. */
typedef struct {
    clua_span rest;
    char separator;
    bool keep_comments; /* otherwise a # after a blank ends the line */
    bool done;
    bool quoted; /* the cell last taken was */
} clua_cells;

static inline clua_cells clua_cells_of(clua_span line, char separator) {
    return (clua_cells){.rest = line, .separator = separator};
}

/* Takes a cell without the blanks and quotes around it. Doubled quotes in it stay doubled. */
bool clua_cells_next(clua_cells *cells, clua_span *cell);

/* Whether it is the #### that a spreadsheet shows for a number too wide for its column. */
bool clua_cell_is_overflow(clua_span cell);

/* Whether people and programs write this where a number is missing: n/a, null, #REF! and the like. */
bool clua_cell_is_placeholder(clua_span cell);

/* 12kg, (3), <0.1, or full-width digits. */
bool clua_cell_begins_as_number(clua_span cell);

/* The same with no letter in it, as dates, times and percentages are. */
bool clua_cell_is_figures(clua_span cell);

#endif
