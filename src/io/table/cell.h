/* What a cell holds. Text that a spreadsheet would run as a formula, or that anything would take for a value,
 * is written after an apostrophe, which reading removes again. */
#ifndef CLUA_IO_TABLE_CELL_H
#define CLUA_IO_TABLE_CELL_H

#include "io/dataset.h"
#include "io/number.h"

typedef struct {
    clua_span text; /* within its quotes, where others are still doubled; or without the blanks around it */
    bool is_quoted;
    bool is_scanned; /* it is known to be `number` */
    clua_number number;
} clua_cell;

/* How a table spells its values. */
typedef struct {
    char decimal;                  /* 0 if it may be a point or a comma */
    const clua_dataset *na_values; /* a list of strings and float64 numbers, or NULL */
} clua_spelling;

typedef enum { CLUA_CELL_EMPTY, CLUA_CELL_MISSING, CLUA_CELL_NUMBER, CLUA_CELL_WORD } clua_cell_kind;

/* Fills in its `number` for that kind. */
clua_cell_kind clua_cell_read(clua_cell *cell, const clua_spelling *spelling);

/* 1 for true and 0 for false, in any case; else -1. */
int clua_cell_truth(clua_span text);

/* As a spreadsheet's #N/A and #DIV/0! do. The text ends with a NUL. */
bool clua_cell_begins_with_error(const char *text);

/* 12kg, (3), <0.1, or full-width digits. */
bool clua_cell_begins_as_number(clua_span text);

/* Only digits, and marks that may stand between them: 1,234.5 or 1'250. */
bool clua_cell_is_grouped(clua_span text);

/* Appends the cell's text to a list of strings. */
bool clua_cell_append(clua_dataset *strings, const clua_cell *cell, clua_error *error);

/* Appends the cell that reads as that string. */
void clua_cell_format(clua_text *line, const char *string, bool always_quoted);

static inline bool clua_is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline clua_span clua_span_trim(clua_span text) {
    while (text.begin < text.end && clua_is_blank(*text.begin)) text.begin++;
    while (text.begin < text.end && clua_is_blank(text.end[-1])) text.end--;
    return text;
}

#endif
