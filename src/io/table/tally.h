/* Counting what a row holds, to tell rows from the text above them. */
#ifndef CLUA_IO_TABLE_TALLY_H
#define CLUA_IO_TABLE_TALLY_H

#include "io/table/cursor.h"

typedef struct {
    size_t cells, filled;
    size_t first_filled, last_filled; /* from 1 */
    size_t numbers, words;            /* the other filled cells are marks for a missing value */
    size_t spoiled;                   /* words that begin as a number does, */
    size_t broken;                    /* and those that can only be a number gone wrong */
    size_t longest;                   /* in bytes */
    bool has_brackets, has_quotes, begins_with_value;
} clua_tally;

/* Takes the row at the cursor. */
clua_tally clua_tally_row(clua_cursor *cursor, const clua_spelling *spelling);

static inline bool clua_tally_is_numeric(clua_tally row) {
    return row.numbers > 0 && row.words == 0;
}

#endif
