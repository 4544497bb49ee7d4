/* From a table's bytes and options to its reader, and the room for what that reads. */
#include "io/table.h"

#include "io/table/chunks.h"

#include <errno.h>
#include <iconv.h>
#include <inttypes.h>
#include <stdlib.h>
#include <uniconv.h>
#include <unistr.h>

enum { COLUMN_OVERHEAD = 512 }; /* bytes for an array, besides its elements */
enum { NO_MORE_ROWS = 0, SAMPLED_ROWS = 1000 };
#define ALL_ROWS SIZE_MAX

/* UTF-16's byte-order mark is a file's signature, as PNG's is. */
static bool is_signed_utf16(const void *start, size_t size) {
    return size >= 2 && (memcmp(start, "\xff\xfe", 2) == 0 || memcmp(start, "\xfe\xff", 2) == 0);
}

bool clua_table_recognize(const unsigned char *start, size_t size) {
    return is_signed_utf16(start, size) || (size > 0 && !memchr(start, 0, size));
}

/* Replaces the text by its UTF-8. */
static bool decode(clua_text *text, const char *encoding, clua_error *error) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) return clua_fail(error, "encoding '%s' is not one of iconv -l", encoding);
    clua_text utf8 = {0};
    size_t left = text->length, room = 4 * left;
    char *from = text->data, *to = clua_text_extend(&utf8, room);
    int problem = to && iconv(converter, &from, &left, &to, &room) == (size_t)-1 ? errno : 0;
    iconv_close(converter);
    size_t done = text->length - left;
    clua_text_free(text);
    *text = utf8;
    if (!to) return clua_text_check(text, error);
    text->data[text->length -= room] = '\0';
    if (problem == EINVAL) return clua_fail(error, "the file is cut off in the middle of a character");
    return !problem || clua_fail(error, "byte %zu is not text in the encoding %s", done, encoding);
}

static bool read_text(clua_input *input, clua_text *text, clua_error *error) {
    if (!clua_input_read_text(input, text, input->size, "the text", error)) return false;
    const char *encoding = clua_dataset_string(input->options, "encoding",
                                               is_signed_utf16(text->data, text->length) ? "UTF-16" : NULL);
    if (encoding && !decode(text, encoding, error)) return false;
    size_t length = strlen(text->data);
    return length == text->length ||
           clua_fail(error, "it is not text, or is damaged: byte %zu is zero", length);
}

/* Spreadsheets end with rows of bare separators. */
static void drop_empty_rows(clua_text *text, clua_cursor *body) {
    const char *end = text->data + text->length;
    while (end > body->at && (end[-1] == body->separator || strchr(" \t\r\n", end[-1]))) end--;
    if (end > body->at) end += strcspn(end, "\r\n");
    text->data[text->length = (size_t)(end - text->data)] = '\0';
    body->end = end;
}

static clua_dialect dialect_of(const clua_dataset *options) {
    const clua_dataset *usecols = clua_dataset_find(options, "usecols");
    clua_dialect dialect = {
        .spelling = {*clua_dataset_string(options, "decimal", ""), clua_dataset_find(options, "na_values")},
        .separator = *clua_dataset_string(options, "delimiter", ""),
        .skipped = (size_t)clua_dataset_integer(options, "skiprows", 0),
        .names_line = (size_t)clua_dataset_integer(options, "header", 0),
        .by_columns = clua_dataset_integer(options, "columns", false)};
    dialect.takes_words = usecols || dialect.by_columns;
    for (size_t k = 0; usecols && k < usecols->count; k++)
        dialect.needs_names |= usecols->members[k]->form == CLUA_STRINGS;
    return dialect;
}

/* A name that wraps in its cell becomes one line, so that it can be saved again. */
static void unwrap(clua_text *names) {
    size_t length = 0;
    for (size_t k = 0; k < names->length; k++) {
        char c = names->data[k];
        if (c == '\r' && names->data[k + 1] == '\n') continue;
        names->data[length++] = c && (unsigned char)c < ' ' && c != '\t' ? ' ' : c;
    }
    names->length = length;
}

/* Old spreadsheets write the µ or ° of a name in Latin-1. */
static bool decode_names(clua_text *names, clua_error *error) {
    size_t length = 0;
    uint8_t *utf8 = u8_conv_from_encoding("autodetect_utf8", iconveh_error, names->data, names->length, NULL,
                                          NULL, &length);
    if (!utf8) return clua_fail_system(error, "cannot read the names");
    clua_text_clear(names);
    clua_text_append(names, utf8, length);
    free(utf8);
    return clua_text_check(names, error);
}

/* A name for each column, which may be empty. */
static bool read_names(const clua_dialect *dialect, clua_dataset *names, clua_error *error) {
    clua_cursor cursor = dialect->names;
    bool has_more = cursor.at != NULL;
    for (size_t k = 0; k < dialect->width; k++) {
        static const char nothing[] = "";
        clua_cell cell = {.text = {nothing, nothing}};
        has_more = has_more && clua_cursor_take(&cursor, &cell);
        cell.text = clua_span_trim(cell.text);
        if (!clua_cell_append(names, &cell, error)) return false;
    }
    unwrap(&names->text);
    return decode_names(&names->text, error);
}

static bool find_column(const clua_reader *self, const clua_dataset *wanted, char **names, size_t *cell) {
    size_t width = self->dialect.width;
    if (wanted->form == CLUA_NUMBERS) {
        int64_t number = clua_dataset_value(wanted, 0).integer;
        *cell = number > 0 ? (size_t)number - 1 : width + (size_t)number;
        return *cell < width ||
               clua_fail(self->error, "usecols has %" PRId64 ", and the table has %zu columns", number,
                         width);
    }
    for (*cell = 0; *cell < width; ++*cell)
        if (strcmp(names[*cell], wanted->text.data) == 0) return true;
    const char *line = self->dialect.names.at ? self->dialect.names.at : "";
    return clua_fail(self->error, "usecols has '%.200s', which is not among the names on line %zu: %.*s",
                     wanted->text.data, self->dialect.names.line, (int)strcspn(line, "\r\n"), line);
}

/* Chooses the columns, and gives their names to the header. */
static bool pick_columns(clua_reader *self, const clua_dataset *usecols, char **names, clua_dataset *data) {
    bool is_named = self->dialect.by_columns || self->dialect.names.at;
    if (is_named && !clua_dataset_add_header(data, CLUA_STRINGS, self->error)) return false;
    for (size_t k = 0; k < self->count; k++) {
        size_t cell = k;
        if (usecols && !find_column(self, usecols->members[k], names, &cell)) return false;
        self->columns[k] = (clua_column){cell, data, .offset = k, .stride = self->count};
        if (is_named && !clua_dataset_append(data->header, names[cell], strlen(names[cell]), self->error))
            return false;
    }
    return true;
}

static bool prepare(clua_reader *self, clua_input *input, clua_dataset *data) {
    const clua_dataset *usecols = clua_dataset_find(input->options, "usecols");
    size_t width = self->dialect.width;
    if (width == 0) return clua_fail(self->error, "there is no table in it");
    self->count = usecols ? usecols->count : width;
    size_t overhead = self->dialect.by_columns ? COLUMN_OVERHEAD : sizeof(clua_cell) + sizeof(clua_column);
    if (!clua_input_reserve(input, width, overhead, self->error)) return false;
    clua_dataset names = {0};
    char **list = NULL;
    bool ok = (self->cells = clua_allocate(width * sizeof *self->cells, self->error)) &&
              (self->columns = clua_allocate(self->count * sizeof *self->columns, self->error)) &&
              read_names(&self->dialect, &names, self->error) &&
              (list = clua_dataset_list_strings(&names, self->error)) &&
              pick_columns(self, usecols, list, data);
    clua_dataset_release(&names);
    free((void *)list);
    return ok;
}

/* Room is made for as many rows as the text could hold, of which only those that it has are ever touched. */
static bool read_array(clua_reader *self, clua_input *input, clua_dataset *data) {
    data->dtype = input->dtype == CLUA_DTYPES ? CLUA_FLOAT64 : input->dtype;
    clua_chunks chunks = clua_chunks_divide(&self->dialect);
    data->shape = (clua_shape){2, {(int64_t)chunks.room, (int64_t)self->count}};
    if (!clua_input_allocate(input, data, self->error) || !clua_chunks_store(&chunks, self)) return false;
    if (self->rows == 0 && !self->dialect.takes_words) return clua_fail(self->error, CLUA_NO_NUMBERS);
    data->shape.lengths[0] = (int64_t)self->rows;
    return clua_reader_check_mark(self);
}

static bool make_room(const clua_column *column, int64_t rows, clua_input *input, clua_error *error) {
    clua_dataset *data = column->data;
    clua_dataset_release(data);
    if (column->dtype == CLUA_DTYPES) {
        data->form = CLUA_STRINGS;
        return clua_input_reserve(input, (uint64_t)rows, CLUA_STRING_OVERHEAD, error);
    }
    data->dtype = input->dtype == CLUA_DTYPES ? column->dtype : input->dtype;
    data->shape = (clua_shape){1, {rows}};
    return clua_input_allocate(input, data, error);
}

/* Reads all rows in the types of the first `sampled`. It spends a copy's limit, so it can be redone. */
static bool fill_columns(clua_reader *self, const clua_chunks *chunks, clua_input input, size_t sampled) {
    if (!clua_reader_classify(self, sampled)) return false;
    clua_reader_settle(self);
    for (size_t k = 0; k < self->count; k++)
        if (!make_room(&self->columns[k], (int64_t)chunks->room, &input, self->error)) return false;
    if (!clua_chunks_store(chunks, self)) return false;
    for (size_t k = 0; k < self->count; k++)
        self->columns[k].data->shape = (clua_shape){1, {(int64_t)self->rows}};
    return true;
}

/* The first rows mostly show the types, which saves a pass over the rest. */
static bool read_columns(clua_reader *self, const clua_input *input, clua_dataset *data) {
    for (clua_column *column = self->columns; column < self->columns + self->count; column++) {
        *column = (clua_column){.cell = column->cell, .stride = 1};
        if (!(column->data = clua_dataset_add(data, NULL, CLUA_NUMBERS, self->error))) return false;
    }
    clua_chunks chunks = clua_chunks_divide(&self->dialect);
    /* The sample may be at fault, as when a number does not fit the dtype in a column of text. */
    if (!fill_columns(self, &chunks, *input, SAMPLED_ROWS))
        return fill_columns(self, &chunks, *input, ALL_ROWS);
    return !clua_reader_settle(self) || fill_columns(self, &chunks, *input, NO_MORE_ROWS);
}

static bool check_utf8(const clua_dataset *data, clua_error *error) {
    for (size_t k = 0; k < data->count; k++) {
        const clua_text *text = &data->members[k]->text;
        if (text->length && u8_check((const uint8_t *)text->data, text->length))
            return clua_fail(
                error, "column %zu is not UTF-8: give the file's encoding, such as 'latin1' or 'cp1252'",
                k + 1);
    }
    return true;
}

static bool parse(clua_reader *self, clua_input *input, clua_text *text, clua_dataset *data) {
    clua_span content = {text->data, text->data + text->length};
    clua_span_skip(&content, "\xef\xbb\xbf");
    if (!clua_dialect_sniff(&self->dialect, content, self->error) || !prepare(self, input, data))
        return false;
    drop_empty_rows(text, &self->dialect.body);
    if (!self->dialect.by_columns) return read_array(self, input, data);
    return read_columns(self, input, data) && check_utf8(data, self->error);
}

bool clua_table_read(clua_input *input, clua_dataset *data, clua_error *error) {
    clua_reader self = {.dialect = dialect_of(input->options), .error = error};
    clua_text text = {0};
    bool ok = read_text(input, &text, error) && parse(&self, input, &text, data);
    free(self.cells);
    free(self.columns);
    clua_text_free(&text);
    return ok;
}
