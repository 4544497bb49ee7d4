/* Reading a table's rows, once its form is known. */
#include "io/table.h"

#include "io/table/encoding.h"
#include "io/table/names.h"
#include "io/table/number.h"
#include "io/table/survey.h"
#include "io/table/thousands.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

typedef struct {
    size_t line, column; /* from 1; line 0 is nowhere */
    clua_span text;
} place;

typedef struct {
    clua_survey survey;
    clua_dataset *data;
    uint64_t limit;
    clua_error *error;
    size_t capacity;      /* in rows of `survey.cells` elements */
    size_t rows;          /* up to the last that has a number, or quotes */
    size_t empty_rows;    /* after those; they count only if another number follows */
    size_t columns;       /* up to the last that has a number or a name */
    place point, comma;   /* the first number with each mark */
    bool mark_is_decimal; /* some number shows that its mark does not separate thousands */
    place gap;            /* the leftmost empty cell */
    place empty_row;      /* the first of `empty_rows` */
    place short_row;      /* the first that lacks the last cell, which is fine if that is always empty */
} reader;

static bool fail_at(const reader *self, place where, const char *complaint) {
    enum { SHOWN = 60 };
    bool cut = clua_span_length(where.text) > SHOWN;
    clua_text shown = {0};
    clua_encoding_append(&shown,
                         (clua_span){where.text.begin, cut ? where.text.begin + SHOWN : where.text.end});
    for (size_t k = 0; k < shown.length; k++)
        if ((unsigned char)shown.data[k] < ' ') shown.data[k] = '?';
    clua_error_set(self->error, false, "line %zu, cell %zu: '%s%s' %s", where.line, where.column,
                   shown.data ? shown.data : "", cut ? "..." : "", complaint);
    clua_text_free(&shown);
    return false;
}

static bool fail_word(const reader *self, place where) {
    if (clua_cell_is_overflow(where.text))
        return fail_at(self, where,
                       "is not a number: widen the spreadsheet's column, or begin a comment with '# '");
    if (clua_thousands_in_cell(where.text))
        return fail_at(self, where, "is not a number: save the table without thousands separators");
    if (self->rows == 0 && !self->survey.names.begin)
        return fail_at(self, where, "is not a number (if the line is a title or names, begin it with #)");
    if (self->rows == 0 && self->survey.cells == 1)
        return fail_at(self, where, "is not a number (if it is the name, begin the title above it with #)");
    return fail_at(self, where, "is not a number");
}

static bool fail_width(const reader *self, size_t line, size_t cells) {
    bool grouped =
        self->survey.separator == ' ' && !clua_span_is_empty(clua_thousands_find(self->survey.body.rest));
    return clua_fail(self->error, "line %zu has %zu cell%s, but the table has %zu%s", line, cells,
                     cells == 1 ? "" : "s", self->survey.cells,
                     grouped ? " (if blanks separate thousands, save it without)" : "");
}

static bool fail_dtype(const reader *self, place where) {
    char complaint[64];
    snprintf(complaint, sizeof complaint, "%s %s",
             clua_span_is_empty(where.text) ? "is empty, and there is no NaN in" : "does not fit",
             clua_dtypes[self->data->dtype].name);
    return fail_at(self, where, complaint);
}

static bool note_mark(reader *self, const clua_number *number, place where) {
    place *same = number->mark == '.' ? &self->point : &self->comma;
    const place *other = number->mark == '.' ? &self->comma : &self->point;
    if (!number->groupable) self->mark_is_decimal = true;
    if (same->line) return true;
    *same = where;
    if (!other->line) return true;
    char complaint[160];
    snprintf(complaint, sizeof complaint,
             "has a %s, and line %zu, cell %zu a %s: use one decimal mark, and no thousands separators",
             number->mark == '.' ? "point" : "comma", other->line, other->column,
             number->mark == '.' ? "comma" : "point");
    return fail_at(self, where, complaint);
}

static bool fits_integer(const clua_number *number, clua_dtype dtype) {
    const clua_dtype_info *type = &clua_dtypes[dtype];
    uint64_t most = dtype == CLUA_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size);
    if (type->kind == CLUA_KIND_SIGNED)
        most = most / 2 + number->negative;
    else if (number->negative)
        most = 0;
    return number->whole && number->magnitude <= most;
}

static void store_float(const reader *self, size_t position, double value) {
    if (self->data->dtype == CLUA_FLOAT64)
        ((double *)self->data->elements)[position] = value;
    else
        clua_scalar_store((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = value}, self->data->dtype,
                          clua_dataset_element(self->data, position));
}

static bool store_cell(reader *self, size_t position, place where) {
    clua_number number;
    if (!clua_number_parse(where.text, &number)) return fail_word(self, where);
    if (number.mark && !note_mark(self, &number, where)) return false;
    if (!clua_dtype_is_integer(self->data->dtype)) {
        store_float(self, position, number.value);
        return true;
    }
    if (!fits_integer(&number, self->data->dtype)) return fail_dtype(self, where);
    uint64_t bits = number.negative ? -number.magnitude : number.magnitude;
    memcpy(clua_dataset_element(self->data, position), &bits, clua_dtypes[self->data->dtype].size);
    return true;
}

static bool make_room(reader *self) {
    if (self->rows + self->empty_rows < self->capacity) return true;
    size_t row_size = self->survey.cells * clua_dtypes[self->data->dtype].size, most = self->limit / row_size;
    if (self->capacity >= most)
        return clua_fail(self->error, "its numbers take more than the memory limit of %" PRIu64 " bytes",
                         self->limit);
    size_t capacity = self->capacity < most / 2 ? 2 * self->capacity + 1 : most;
    void *elements = realloc(self->data->elements, capacity * row_size);
    if (!elements)
        return clua_fail_memory(self->error, "out of host memory: %zu bytes wanted", capacity * row_size);
    self->data->elements = elements;
    self->capacity = capacity;
    return true;
}

static void note_gap(reader *self, place where) {
    if (where.line && (!self->gap.line || where.column < self->gap.column)) self->gap = where;
}

/* A row of bare separators is a row of NaN between numbers, and nothing below them. Quotes make it a row
 * anywhere. */
static bool count_row(reader *self, size_t line, size_t cells, size_t last_filled, place gap, bool quoted) {
    size_t wanted = self->survey.cells;
    if (last_filled == 0 && !(quoted && cells >= wanted)) {
        if (cells >= wanted && self->empty_rows++ == 0) self->empty_row = gap;
        return true;
    }
    if (last_filled > wanted || cells + 1 < wanted) return fail_width(self, line, cells);
    if (cells < wanted && !self->short_row.line) self->short_row = (place){.line = line, .column = cells};
    if (self->empty_rows) note_gap(self, self->empty_row);
    note_gap(self, gap);
    if (last_filled > self->columns) self->columns = last_filled;
    self->rows += self->empty_rows + 1;
    self->empty_rows = 0;
    return true;
}

static bool read_row(reader *self, clua_span line, size_t number) {
    if (!make_room(self)) return false;
    size_t wanted = self->survey.cells, first = (self->rows + self->empty_rows) * wanted, last_filled = 0;
    place where = {.line = number}, gap = {0};
    clua_cells cells = clua_cells_of(line, self->survey.separator);
    while (clua_cells_next(&cells, &where.text)) {
        size_t position = first + where.column++;
        bool empty = clua_span_is_empty(where.text);
        if (!empty) last_filled = where.column;
        if (empty && !gap.line) gap = where;
        if (where.column > wanted) {
            if (!empty && !clua_is_number(where.text)) return fail_word(self, where);
        } else if (empty) {
            store_float(self, position, NAN);
        } else if (!store_cell(self, position, where)) {
            return false;
        }
    }
    return count_row(self, number, where.column, last_filled, gap, cells.quoted);
}

static bool is_skipped(const clua_survey *survey, clua_span line) {
    if (!clua_span_is_empty(clua_line_trim(line))) return clua_survey_is_comment(survey, line);
    return survey->separator != '\t' || !memchr(line.begin, '\t', clua_span_length(line));
}

static bool read_rows(reader *self) {
    clua_lines lines = self->survey.body;
    for (clua_span line; clua_lines_next(&lines, &line);)
        if (!is_skipped(&self->survey, line) && !read_row(self, line, lines.number)) return false;
    return true;
}

/* Spreadsheets write semicolons where commas are decimal, so there it is the point that is in doubt. */
static bool check_mark(const reader *self) {
    if (self->mark_is_decimal) return true;
    if (self->survey.separator != ';')
        return !self->comma.line ||
               fail_at(self, self->comma,
                       "is ambiguous, since the comma may be decimal or separate thousands: "
                       "save the table with decimal points, and no thousands separators");
    return !self->point.line || self->survey.declared ||
           fail_at(self, self->point,
                   "is ambiguous between semicolons: if the point is decimal add the first line "
                   "'sep=;', and if it separates thousands save the table without");
}

/* Rows may lack cells, or leave them empty, in last columns that turn out to hold nothing. */
static bool check_gaps(const reader *self) {
    if (self->short_row.line && self->short_row.column < self->columns)
        return fail_width(self, self->short_row.line, self->short_row.column);
    bool needs_nan = self->gap.line && self->gap.column <= self->columns;
    return !needs_nan || !clua_dtype_is_integer(self->data->dtype) || fail_dtype(self, self->gap);
}

/* Drops the columns that separators at the ends of the lines made. */
static bool finish(const reader *self) {
    clua_dataset *data = self->data;
    data->shape = (clua_shape){2, {(int64_t)self->rows, (int64_t)self->columns}};
    for (size_t row = 1; self->columns < self->survey.cells && row < self->rows; row++)
        memmove(clua_dataset_element(data, row * self->columns),
                clua_dataset_element(data, row * self->survey.cells),
                self->columns * clua_dtypes[data->dtype].size);
    if (!self->survey.names.begin || self->columns == 0) return true;
    clua_dataset *names = clua_dataset_add_header(data, CLUA_STRINGS, self->error);
    if (!names) return false;
    names->shape = (clua_shape){1, {(int64_t)self->columns}};
    clua_names_parse(&names->text, self->survey.names, self->survey.separator, self->columns);
    return clua_text_check(&names->text, self->error);
}

/* Its sizes and indices would pass for rows. */
static bool is_matrix_market(clua_span text) {
    return clua_span_skip(&text, "%%matrixmarket") || clua_span_skip(&text, "%matrixmarket");
}

static bool parse(reader *self, clua_span text) {
    if (is_matrix_market(text))
        return clua_fail(self->error, "the file is Matrix Market, which cannot be read: export it as .npy");
    if (!clua_survey_table(text, &self->survey, self->error)) return false;
    self->columns = self->survey.named;
    return read_rows(self) && check_gaps(self) && check_mark(self) && finish(self);
}

bool clua_table_read(clua_input *input, clua_dataset *data, clua_error *error) {
    reader self = {.data = data, .limit = input->limit, .error = error};
    data->dtype = input->dtype == CLUA_DTYPES ? CLUA_FLOAT64 : input->dtype;
    clua_text text = {0};
    clua_span content;
    bool read = clua_input_read_text(input, &text, input->size, "the text", error) &&
                clua_encoding_decode(&text, &content, error) && parse(&self, content);
    clua_text_free(&text);
    return read;
}
