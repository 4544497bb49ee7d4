/* Cutting text into rows, and rows into cells. */
#ifndef CLUA_IO_TABLE_CURSOR_H
#define CLUA_IO_TABLE_CURSOR_H

#include "io/table/cell.h"

/* A place in a text that ends with a NUL. A copy goes on by itself. */
typedef struct {
    const char *at, *end;
    size_t line;      /* from 1 */
    char separator;   /* never part of a number, but for a comma; a space is any run of blanks */
    bool has_words;   /* so a row other than the first may begin with # */
    bool is_narrow;   /* it has one column, so a line of hashes is a cell */
    bool is_names;    /* in which # begins no comment */
    bool has_begun;   /* it has taken a cell */
    bool is_unclosed; /* it has met a quote that nothing closes */
} clua_cursor;

/* Moves past the line's end, which is LF, CR, CR LF, or the CR CR LF of text translated twice. */
void clua_cursor_skip_line(clua_cursor *self);

/* About the line that begins here. */
bool clua_cursor_is_blank(const clua_cursor *self);
bool clua_cursor_is_comment(const clua_cursor *self);

/* Moves past blank lines and comments. False at the end of the text. */
bool clua_cursor_find_row(clua_cursor *self);

/* Takes the next cell, and returns whether its row has more. If not, the cursor is on the next line. */
bool clua_cursor_take(clua_cursor *self, clua_cell *cell);

/* How many lines there are from here on. */
size_t clua_cursor_count_lines(const clua_cursor *self);

#endif
