/* Finding what the options leave open of a table's form: its separator, its names, and its first row. */
#ifndef CLUA_IO_TABLE_DIALECT_H
#define CLUA_IO_TABLE_DIALECT_H

#include "io/table/cursor.h"

#define CLUA_NO_NUMBERS "there are no numbers in it: columns = true loads text"

typedef struct {
    /* What the options say. */
    clua_spelling spelling;
    char separator;    /* or 0 */
    size_t skipped;    /* lines */
    size_t names_line; /* from 1, or 0 */
    bool takes_words;  /* some of its columns may be text */
    bool by_columns;   /* each has a type of its own */
    bool needs_names;

    /* What the dialect finds. */
    bool is_declared;  /* the separator, by an option or a first line such as "sep=;" */
    clua_cursor names; /* its `at` is NULL without any */
    clua_cursor body;  /* at the first row, which may yet turn out to hold a word */
    size_t width;      /* without last columns that have neither a name nor a value */
} clua_dialect;

/* The text ends with a NUL. It is refused if it has no numbers and must, or if its separators could as well
 * be decimal commas or group thousands. */
bool clua_dialect_sniff(clua_dialect *self, clua_span text, clua_error *error);

#endif
