/* What a line holds if it is cut by one separator. */
#ifndef CLUA_IO_TABLE_TALLY_H
#define CLUA_IO_TABLE_TALLY_H

#include "io/table/cell.h"

typedef struct {
    size_t cells, filled, last_filled;
    size_t numbers;
    size_t spoiled;    /* cells that stand for a number without being one: n/a, 12kg */
    size_t nameless;   /* those of them that would not name a column either: n/a, 1,234.5 */
    size_t units;      /* cells such as mm or [kg] */
    bool number_first; /* or a placeholder */
} clua_tally;

clua_tally clua_tally_cells(clua_cells cells);

/* A comment holds nothing, unless it could be a row whose first number a spreadsheet wrote as ####. */
clua_tally clua_tally_line(clua_span line, char separator);

#endif
