/* Binary and ASCII tables, as groups of columns. A column of arrays that vary in length is a list of them. */
#include "io/fits/library.h"

#include "base/interrupt.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { NO_MARK = 1 }; /* cfitsio's first character of a TNULL that is not there */

typedef struct {
    int number; /* from 1 */
    const tcolumn *facts;
    int stored;       /* cfitsio's type, in the file */
    bool varies;      /* in length */
    int type;         /* and in memory */
    clua_dtype dtype; /* uint8 for the characters of strings */
    LONGLONG per_row; /* elements */
    clua_dataset *data;
} column;

static bool is_ascii(const clua_fits *self) {
    return self->file->Fptr->hdutype == ASCII_TBL;
}

static clua_dtype stored_dtype(int type) {
    if (type == TBIT) return CLUA_BOOL;
    if (type == TLONG) return CLUA_INT32;
    for (clua_dtype dtype = 0; dtype < CLUA_DTYPES; dtype++)
        if (clua_fits_types[dtype].memory == type) return dtype;
    return CLUA_UINT8;
}

/* In an ASCII table, a column with a mark for missing values needs NaN. */
static clua_dtype dtype_of(const clua_fits *self, const tcolumn *facts, int type) {
    clua_dtype stored = stored_dtype(type);
    if (type == TSTRING || stored == CLUA_BOOL || clua_dtypes[stored].kind == CLUA_KIND_COMPLEX)
        return stored;
    bool is_scaled = facts->tscale != 1 || facts->tzero != 0;
    if (is_ascii(self))
        return clua_dtype_is_integer(stored) && !is_scaled && *facts->strnull == NO_MARK ? CLUA_INT64
                                                                                         : CLUA_FLOAT64;
    clua_dtype shifted = clua_fits_shifted_dtype(stored, facts->tscale, facts->tzero);
    return !is_scaled ? stored : shifted != CLUA_DTYPES ? shifted : CLUA_FLOAT64;
}

static bool has_tdim(const clua_fits *self, int number) {
    char keyword[FLEN_KEYWORD];
    snprintf(keyword, sizeof keyword, "TDIM%d", number);
    return *clua_fits_string(self, keyword).text;
}

/* The rows, and then a cell's axes. Of strings, the last is their width. */
static bool find_shape(clua_fits *self, column *current, bool is_text) {
    LONGLONG lengths[CLUA_MAX_AXES];
    int ndim = 0;
    bool has_axes = !is_ascii(self) && !cfitsio->fits_read_tdimll(self->file, current->number, CLUA_MAX_AXES,
                                                                  &ndim, lengths, &(int){0});
    if (!has_axes || (ndim <= 1 && (is_text || !has_tdim(self, current->number)))) {
        lengths[0] = current->per_row;
        ndim = is_text || current->per_row != 1;
    }
    if (ndim >= CLUA_MAX_AXES) return clua_fail(self->error, CLUA_TOO_MANY_AXES);
    clua_shape *shape = &current->data->shape;
    *shape = (clua_shape){1 + ndim, {self->file->Fptr->numrows}};
    for (int axis = 1; axis <= ndim; axis++) shape->lengths[axis] = lengths[ndim - axis];
    if (!clua_shape_check(shape, self->error)) return false;
    return clua_shape_size(shape) == shape->lengths[0] * current->per_row ||
           clua_fail(self->error, "its TDIM does not fit its cells");
}

/* `count` elements, from the start of a row on. */
static void read_cells(clua_fits *self, const column *current, LONGLONG row, LONGLONG count, void *elements) {
    void *missing = is_ascii(self) && current->dtype == CLUA_FLOAT64 ? &(double){NAN} : NULL;
    if (count > 0 && is_ascii(self) && current->stored == TSTRING)
        cfitsio->fits_read_tblbytes(self->file, row + 1, current->facts->tbcol + 1, count, elements,
                                    &self->status);
    else if (count > 0)
        cfitsio->fits_read_col(self->file, current->type, current->number, row + 1, 1, count, missing,
                               elements, &(int){0}, &self->status);
}

/* cfitsio's reading of bits, and of an ASCII table's characters, does not go on into the next row. */
static void read_fixed(clua_fits *self, const column *current, LONGLONG first, LONGLONG rows) {
    LONGLONG step = current->type == TBIT || is_ascii(self) ? 1 : rows;
    for (LONGLONG row = first; row < first + rows; row += step)
        read_cells(self, current, row, step * current->per_row,
                   clua_dataset_element(current->data, (size_t)(row * current->per_row)));
}

static bool append_trimmed(clua_fits *self, clua_dataset *strings, const char *characters, size_t width) {
    size_t length = strnlen(characters, width);
    while (length && characters[length - 1] == ' ') length--;
    return clua_dataset_append(strings, characters, length, self->error);
}

/* Turns the last axis into strings. */
static bool make_strings(clua_fits *self, clua_dataset *data) {
    clua_shape shape = data->shape;
    size_t width = (size_t)shape.lengths[--shape.ndim], count = (size_t)clua_shape_size(&shape);
    if (!clua_input_reserve(self->input, count, CLUA_STRING_OVERHEAD, self->error)) return false;
    for (size_t k = 0; k < count; k++)
        if (!append_trimmed(self, data, (char *)data->elements + k * width, width)) return false;
    free(data->elements);
    data->elements = NULL;
    data->form = CLUA_STRINGS;
    data->shape = shape;
    return true;
}

static bool finish(clua_fits *self, const column *current, clua_dataset *data) {
    clua_dataset_normalize_bools(data);
    return current->stored != TSTRING || make_strings(self, data);
}

/* Each element takes at least a bit of the heap. */
static bool read_varying(clua_fits *self, const column *current) {
    const FITSfile *table = self->file->Fptr;
    current->data->form = CLUA_GROUP;
    if (!clua_input_reserve(self->input, (uint64_t)table->numrows, sizeof(clua_dataset), self->error))
        return false;
    for (LONGLONG row = 0, length = 0, offset = 0; row < table->numrows; row++) {
        cfitsio->fits_read_descriptll(self->file, current->number, row + 1, &length, &offset, &self->status);
        if (!clua_fits_check(self) || !clua_interrupt_check(self->error)) return false;
        if (length < 0 || offset < 0 || (length && length / 8 > table->heapsize - offset))
            return clua_fail(self->error, "row %lld promises more than the file holds", row + 1);
        clua_dataset *cell = clua_dataset_add(current->data, NULL, CLUA_NUMBERS, self->error);
        if (!cell) return false;
        cell->dtype = current->dtype;
        cell->shape = (clua_shape){1, {length}};
        if (!clua_input_allocate(self->input, cell, self->error)) return false;
        read_cells(self, current, row, length, cell->elements);
        if (!clua_fits_check(self) || !finish(self, current, cell)) return false;
    }
    return true;
}

/* A column without a name of its own is named by number, but never as another is. */
static clua_fits_value name_column(const clua_fits *self, int number, const clua_dataset *table) {
    clua_fits_value name;
    snprintf(name.text, sizeof name.text, "%s", self->file->Fptr->tableptr[number - 1].ttype);
    for (int tries = 0; !*name.text || clua_dataset_find(table, name.text); tries++)
        snprintf(name.text, sizeof name.text, tries ? "col%d.%d" : "col%d", number, tries);
    return name;
}

/* Allocates a column of fixed width, and reads any other. */
static bool add_column(clua_fits *self, int number, column *current, clua_dataset *table) {
    const tcolumn *facts = &self->file->Fptr->tableptr[number - 1];
    int code = 0;
    cfitsio->fits_get_coltypell(self->file, number, &code, &(LONGLONG){0}, &(LONGLONG){0}, &self->status);
    int stored = abs(code);
    clua_fits_value name = name_column(self, number, table);
    *current = (column){number, facts, stored, .varies = code < 0, .dtype = dtype_of(self, facts, stored)};
    current->type = stored == TBIT ? TBIT : clua_fits_types[current->dtype].memory;
    current->per_row = !is_ascii(self) ? facts->trepeat : stored == TSTRING ? facts->twidth : 1;
    if (!(current->data = clua_dataset_add(table, name.text, CLUA_NUMBERS, self->error))) return false;
    current->data->dtype = current->dtype;
    bool added = current->varies ? read_varying(self, current)
                                 : find_shape(self, current, stored == TSTRING) &&
                                       clua_input_allocate(self->input, current->data, self->error);
    return added || clua_fail_within(self->error, name.text);
}

/* As many rows at a time as cfitsio's buffers hold, so that the file is read once. */
static bool read_rows(clua_fits *self, const column *columns, int count) {
    LONGLONG rows = self->file->Fptr->numrows;
    long step = 1;
    cfitsio->fits_get_rowsize(self->file, &step, &self->status);
    for (LONGLONG row = 0; row < rows; row += step) {
        LONGLONG taken = rows - row < step ? rows - row : step;
        for (const column *current = columns; current < columns + count; current++)
            if (!current->varies) read_fixed(self, current, row, taken);
        if (!clua_fits_check(self) || !clua_interrupt_check(self->error)) return false;
    }
    return true;
}

bool clua_fits_read_table(clua_fits *self, clua_dataset *data) {
    const FITSfile *table = self->file->Fptr;
    if (clua_fits_number(self, "ZTABLE", 0))
        return clua_fail(self->error, "the table is compressed in tiles: unpack it with funpack");
    if (table->numrows && (table->rowlength <= 0 || table->numrows > table->heapstart / table->rowlength))
        return clua_fail(self->error, "the header promises %lld rows, more than the file holds",
                         table->numrows);
    data->form = CLUA_GROUP;
    column *columns = clua_allocate((size_t)table->tfield * sizeof *columns, self->error);
    bool read = columns != NULL;
    for (int k = 0; read && k < table->tfield; k++) read = add_column(self, k + 1, &columns[k], data);
    read = read && read_rows(self, columns, table->tfield);
    for (int k = 0; read && k < table->tfield; k++)
        read = columns[k].varies || finish(self, &columns[k], columns[k].data);
    free(columns);
    return read;
}
