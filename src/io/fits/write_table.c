/* A group of columns as a binary table. */
#include "io/fits/library.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_COLUMNS = 999 };

typedef struct {
    char *names[MOST_COLUMNS], *forms[MOST_COLUMNS];
    char form_texts[MOST_COLUMNS][32];
} description;

static bool find_width(const clua_dataset *strings, size_t *width, clua_error *error) {
    *width = 1;
    for (size_t at = 0, length = 0; at < strings->text.length; at++) {
        char c = strings->text.data[at];
        if (c && (c < ' ' || c > '~')) return clua_fail(error, "FITS has only printable ASCII for text");
        length = c ? length + 1 : 0;
        if (length > *width) *width = length;
    }
    return true;
}

static bool describe_column(clua_dataset *column, int64_t rows, char form[static 32], clua_error *error) {
    bool is_text = column->form == CLUA_STRINGS;
    if (column->shape.ndim == 0 || column->shape.lengths[0] != rows || (is_text && column->shape.ndim > 1))
        return clua_fail(error, "a column must have %lld rows, and text one string in each; got shape %s",
                         (long long)rows, clua_shape_format(&column->shape).text);
    size_t repeat = 1;
    for (int axis = 1; axis < column->shape.ndim; axis++) repeat *= (size_t)column->shape.lengths[axis];
    if (is_text ? !find_width(column, &repeat, error)
                : column->dtype == CLUA_FLOAT16 && !clua_dataset_convert(column, CLUA_FLOAT32, error))
        return false;
    snprintf(form, 32, "%zu%c", repeat, is_text ? 'A' : clua_fits_types[column->dtype].letter);
    return true;
}

static bool create(clua_fits *self, clua_dataset *table, description *about) {
    int64_t rows = table->count && table->members[0]->shape.ndim ? table->members[0]->shape.lengths[0] : 0;
    size_t elements = 0;
    for (size_t k = 0; k < table->count; k++) {
        elements += clua_dataset_count(table->members[k]);
        about->names[k] = table->members[k]->name;
        about->forms[k] = about->form_texts[k];
        if (!describe_column(table->members[k], rows, about->forms[k], self->error))
            return clua_fail_within(self->error, about->names[k]);
    }
    if (rows && !elements) return clua_fail(self->error, "a FITS table cannot have rows that hold nothing");
    cfitsio->fits_create_tbl(self->file, BINARY_TBL, rows, (int)table->count, about->names, about->forms,
                             NULL, NULL, &self->status);
    return clua_fits_check(self);
}

static void write_axes(clua_fits *self, int number, const clua_shape *shape) {
    LONGLONG lengths[CLUA_MAX_AXES];
    for (int axis = 1; axis < shape->ndim; axis++) lengths[shape->ndim - 1 - axis] = shape->lengths[axis];
    if (shape->ndim > 2 || (shape->ndim == 2 && lengths[0] == 1))
        cfitsio->fits_write_tdimll(self->file, number, shape->ndim - 1, lengths, &self->status);
}

static bool write_column(clua_fits *self, int number, const clua_dataset *column) {
    LONGLONG count = (LONGLONG)clua_dataset_count(column);
    char **strings = NULL;
    if (column->form == CLUA_STRINGS && !(strings = clua_dataset_list_strings(column, self->error)))
        return false;
    if (count > 0)
        cfitsio->fits_write_col(self->file, strings ? TSTRING : clua_fits_types[column->dtype].memory, number,
                                1, 1, count, strings ? (void *)strings : column->elements, &self->status);
    free(strings);
    return clua_fits_check(self);
}

bool clua_fits_write_table(clua_fits *self, clua_dataset *data) {
    if (data->count > MOST_COLUMNS)
        return clua_fail(self->error, "a FITS table has at most %d columns, got %zu", MOST_COLUMNS,
                         data->count);
    description *about = clua_allocate(sizeof *about, self->error);
    bool written = about && create(self, data, about);
    free(about);
    if (!written) return false;
    for (size_t k = 0; k < data->count; k++) write_axes(self, (int)k + 1, &data->members[k]->shape);
    clua_fits_write_header(self, data->header);
    for (size_t k = 0; written && k < data->count; k++)
        written = write_column(self, (int)k + 1, data->members[k]);
    return written && clua_fits_check(self);
}
