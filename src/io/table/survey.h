/* Finding a table's form: its separator, its column names, and where its numbers begin. */
#ifndef CLUA_IO_TABLE_SURVEY_H
#define CLUA_IO_TABLE_SURVEY_H

#include "base/error.h"
#include "io/table/cell.h"

typedef struct {
    char separator;
    bool declared;   /* by a first line such as "sep=;" */
    clua_lines body; /* from the first row, which may yet turn out to hold a word */
    size_t cells;    /* in a row */
    clua_span names; /* the line that has them; its `begin` is NULL without one */
    size_t named;    /* the last column that has a name, from 1 */
} clua_survey;

/* Refuses text without numbers, and one column of decimal commas that could as well be two. */
bool clua_survey_table(clua_span text, clua_survey *survey, clua_error *error);

#endif
