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
    size_t filled;   /* the last of them that the first row of numbers fills, from 1 */
    clua_span names; /* the line that has them; its `begin` is NULL without one */
    size_t named;    /* the last column that has a name, from 1 */
} clua_survey;

/* Refuses text without numbers, and separators that could as well be decimal commas or group thousands. */
bool clua_survey_table(clua_span text, clua_survey *survey, clua_error *error);

/* As clua_line_is_comment, but a line that begins with #### and has the form of the table's rows is one. */
bool clua_survey_is_comment(const clua_survey *survey, clua_span line);

#endif
