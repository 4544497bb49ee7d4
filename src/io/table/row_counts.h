/* Counting what a row holds, to tell rows from the text above them. */
#ifndef CLUA_IO_TABLE_ROW_COUNTS_H
#define CLUA_IO_TABLE_ROW_COUNTS_H

#include "io/table/cursor.h"

typedef struct {
    size_t cells, filled;
    size_t first_filled, last_filled; /* from 1 */
    size_t numbers, words;            /* the other filled cells are marks for a missing value */
    size_t number_like;               /* words that begin as a number does, */
    size_t broken;                    /* and those that can only be a number gone wrong */
    size_t longest;                   /* in bytes */
    bool cuts_quotes;                 /* a cell opens a quote that does not end with it */
    bool has_brackets, has_quotes, begins_with_value;
} clua_row_counts;

/* Takes the row at the cursor. */
clua_row_counts clua_row_count(clua_cursor *cursor, const clua_spelling *spelling);

static inline bool clua_row_is_numeric(clua_row_counts row) {
    return row.numbers > 0 && row.words == 0;
}

#endif
