#include "io/table.h"

#include "io/table/cell.h"

#include <stdlib.h>

enum { PIECE = 1 << 16 }; /* bytes that are written at a time */

typedef struct {
    FILE *file;
    char separator;
    bool has_words;
    clua_text lines;
    clua_error *error;
} writer;

static bool flush(writer *self) {
    bool written = clua_text_check(&self->lines, self->error) &&
                   clua_output_write(self->file, self->lines.data, self->lines.length, self->error);
    clua_text_clear(&self->lines);
    return written;
}

static bool end_cell(writer *self, bool is_last) {
    clua_text_append(&self->lines, is_last ? "\n" : &self->separator, 1);
    return self->lines.length < PIECE || flush(self);
}

/* Returns the next string. Between blanks, only quotes tell a table of words from prose. */
static const char *add_string(writer *self, const char *string) {
    clua_cell_format(&self->lines, string, self->has_words && self->separator == ' ');
    return string + strlen(string) + 1;
}

/* Between blanks, the names of numbers are a comment, which is what NumPy and gnuplot expect there. */
static bool write_names(writer *self, const clua_dataset *names, size_t columns) {
    size_t count = names ? clua_dataset_count(names) : 0;
    if (count != 0 && count != columns)
        return clua_fail(self->error, "header has %zu names, but the table has %zu columns", count, columns);
    /* A lone name that is blank would read as a row. */
    if (count == 0 || names->text.length == strspn(names->text.data, " \t") + 1) return true;
    if (self->separator == ' ' && !self->has_words) clua_text_add(&self->lines, "# ");
    const char *name = names->text.data;
    for (size_t k = 1; k <= count; k++) {
        name = add_string(self, name);
        if (!end_cell(self, k == count)) return false;
    }
    return true;
}

static bool check_real(const clua_dataset *data, clua_error *error) {
    return data->form != CLUA_NUMBERS || clua_dtypes[data->dtype].kind != CLUA_KIND_COMPLEX ||
           clua_fail(error, "a table cannot hold %s: save real and imag as columns, or use .npy",
                     clua_dtypes[data->dtype].name);
}

static bool write_array(writer *self, const clua_dataset *data) {
    if (data->shape.ndim < 1 || data->shape.ndim > 2)
        return clua_fail(self->error, "a table has 1 or 2 axes, got shape %s",
                         clua_shape_format(&data->shape).text);
    size_t columns = data->shape.ndim == 2 ? (size_t)data->shape.lengths[1] : 1;
    if (!check_real(data, self->error) || !write_names(self, data->header, columns)) return false;
    for (size_t k = 0, count = clua_dataset_count(data); k < count; k++) {
        char text[CLUA_NUMBER_SIZE];
        clua_text_append(&self->lines, text,
                         clua_number_format(data->dtype, clua_dataset_element(data, k), text));
        if (!end_cell(self, (k + 1) % columns == 0)) return false;
    }
    return true;
}

/* So that the column reads back as its kind, a whole float has a point and a bool is a word. */
static void add_number(writer *self, const clua_dataset *column, size_t row) {
    if (column->dtype == CLUA_BOOL) {
        clua_text_add(&self->lines, clua_dataset_value(column, row).integer ? "True" : "False");
        return;
    }
    char text[CLUA_NUMBER_SIZE];
    text[clua_number_format(column->dtype, clua_dataset_element(column, row), text)] = '\0';
    clua_text_add(&self->lines, text);
    if (!clua_dtype_is_integer(column->dtype) && !strpbrk(text, ".en")) clua_text_add(&self->lines, ".0");
}

/* `strings` has the next one of each column of text. */
static bool write_rows(writer *self, const clua_dataset *group, const char **strings) {
    for (size_t row = 0, rows = clua_dataset_count(group->members[0]); row < rows; row++) {
        for (size_t k = 0; k < group->count; k++) {
            const clua_dataset *column = group->members[k];
            if (column->form == CLUA_STRINGS)
                strings[k] = add_string(self, row ? strings[k] : column->text.data);
            else
                add_number(self, column, row);
            if (!end_cell(self, k + 1 == group->count)) return false;
        }
    }
    return true;
}

static bool write_columns(writer *self, const clua_dataset *group) {
    self->has_words = clua_dataset_count(group->members[0]) == 0; /* names in a comment would be lost */
    for (size_t k = 0; k < group->count; k++) {
        if (!check_real(group->members[k], self->error)) return false;
        self->has_words |= group->members[k]->form == CLUA_STRINGS || group->members[k]->dtype == CLUA_BOOL;
    }
    const char **strings = (const char **)clua_allocate(group->count * sizeof *strings, self->error);
    bool written =
        strings && write_names(self, group->header, group->count) && write_rows(self, group, strings);
    free((void *)strings);
    return written;
}

static bool write_table(FILE *file, const clua_dataset *data, char separator, clua_error *error) {
    writer self = {.file = file, .separator = separator, .error = error};
    bool written = (data->form == CLUA_GROUP ? write_columns : write_array)(&self, data) && flush(&self);
    clua_text_free(&self.lines);
    return written;
}

bool clua_table_write_csv(FILE *file, clua_dataset *data, clua_error *error) {
    return write_table(file, data, ',', error);
}

bool clua_table_write_tsv(FILE *file, clua_dataset *data, clua_error *error) {
    return write_table(file, data, '\t', error);
}

bool clua_table_write_txt(FILE *file, clua_dataset *data, clua_error *error) {
    return write_table(file, data, ' ', error);
}
