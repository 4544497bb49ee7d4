#include "io/matrix_market.h"

#include "base/interrupt.h"
#include "io/number.h"

#include <inttypes.h>

typedef enum { GENERAL, SYMMETRIC, SKEW, HERMITIAN } symmetry;

typedef struct {
    clua_span rest;
    int64_t line;
    bool is_sparse;
    clua_dtype dtype;
    int parts; /* how many numbers a value is: 0 in a pattern */
    symmetry symmetry;
    int64_t rows, columns, entries;
    clua_input *input;
    clua_error *error;
} parser;

static const struct {
    const char *name;
    clua_dtype dtype;
    int parts;
} fields[] = {{"real", CLUA_FLOAT64, 1},    {"double", CLUA_FLOAT64, 1},
              {"integer", CLUA_INT64, 1},   {"complex", CLUA_COMPLEX128, 2},
              {"pattern", CLUA_FLOAT64, 0}, {"unsigned-integer", CLUA_UINT64, 1}};

static const char *const symmetries[] = {"general", "symmetric", "skew-symmetric", "hermitian"};

/* Some programs write one percent sign. */
static bool skip_banner(clua_span *text) {
    clua_span_skip(text, "\xef\xbb\xbf");
    return clua_span_skip(text, "%%matrixmarket") || clua_span_skip(text, "%matrixmarket");
}

bool clua_matrix_market_recognize(const unsigned char *start, size_t size) {
    return skip_banner(&(clua_span){(const char *)start, (const char *)start + size});
}

/* The text ends with a NUL, which stops these. */
static void skip_blanks(parser *self) {
    while (*self->rest.begin == ' ' || *self->rest.begin == '\t' || *self->rest.begin == '\r')
        self->rest.begin++;
}

static clua_span next_word(parser *self) {
    skip_blanks(self);
    const char *begin = self->rest.begin;
    while ((unsigned char)*self->rest.begin > ' ') self->rest.begin++;
    return (clua_span){begin, self->rest.begin};
}

static bool fail_at(const parser *self, const char *wanted, clua_span word) {
    if (clua_span_is_empty(word) && clua_span_is_empty(self->rest))
        return clua_fail(self->error, "the file is cut off: line %" PRId64 " lacks %s", self->line, wanted);
    int length = clua_span_length(word) < 40 ? (int)clua_span_length(word) : 40;
    return clua_fail(self->error, "line %" PRId64 ": expected %s, got '%.*s'", self->line, wanted, length,
                     word.begin);
}

/* Moves to the next line that is neither blank nor a comment. */
static bool end_line(parser *self) {
    skip_blanks(self);
    if (!clua_span_is_empty(self->rest) && *self->rest.begin != '\n')
        return fail_at(self, "the line's end", next_word(self));
    while (*self->rest.begin == '\n') {
        self->rest.begin++, self->line++;
        skip_blanks(self);
        if (*self->rest.begin == '%') self->rest.begin += strcspn(self->rest.begin, "\n");
    }
    return true;
}

static bool parse_banner(parser *self) {
    if (!skip_banner(&self->rest)) return clua_fail(self->error, "it is not a Matrix Market file");
    clua_span object = next_word(self), format = next_word(self), field = next_word(self),
              shape = next_word(self);
    if (!clua_span_is(object, "matrix")) return fail_at(self, "'matrix'", object);
    self->is_sparse = clua_span_is(format, "coordinate");
    if (!self->is_sparse && !clua_span_is(format, "array"))
        return fail_at(self, "'coordinate' or 'array'", format);
    size_t kind = 0;
    while (kind < CLUA_COUNT(fields) && !clua_span_is(field, fields[kind].name)) kind++;
    if (kind == CLUA_COUNT(fields) || (!fields[kind].parts && !self->is_sparse))
        return fail_at(self, "real, integer, complex, or with coordinates pattern", field);
    self->dtype = fields[kind].dtype, self->parts = fields[kind].parts;
    while (self->symmetry < CLUA_COUNT(symmetries) && !clua_span_is(shape, symmetries[self->symmetry]))
        self->symmetry++;
    if (self->symmetry == CLUA_COUNT(symmetries))
        return fail_at(self, "general, symmetric, skew-symmetric or hermitian", shape);
    if (self->symmetry == SKEW && self->dtype == CLUA_UINT64)
        return clua_fail(self->error, "a skew-symmetric matrix cannot be unsigned");
    return end_line(self);
}

static bool parse_count(parser *self, int64_t least, int64_t most, const char *wanted, int64_t *count) {
    clua_span word = next_word(self);
    const char *digit = word.begin;
    for (*count = 0; clua_is_digit(*digit) && digit - word.begin < 18; digit++)
        *count = *count * 10 + (*digit - '0');
    return (digit == word.end && digit > word.begin && *count >= least && *count <= most) ||
           fail_at(self, wanted, word);
}

/* A number takes a character and a separator, which bounds what the sizes may promise. */
static bool parse_sizes(parser *self) {
    if (!parse_count(self, 0, INT64_MAX, "the number of rows", &self->rows) ||
        !parse_count(self, 0, INT64_MAX, "the number of columns", &self->columns) ||
        (self->is_sparse && !parse_count(self, 0, INT64_MAX, "the number of entries", &self->entries)))
        return false;
    if (self->symmetry != GENERAL && self->rows != self->columns)
        return clua_fail(self->error, "a %s matrix must be square", symmetries[self->symmetry]);
    double rows = (double)self->rows, entries = (double)self->entries;
    if (!self->is_sparse)
        entries = self->symmetry == GENERAL ? rows * (double)self->columns : rows * (rows - 1) / 2;
    if (2 * entries * (self->parts + 2 * self->is_sparse) > (double)clua_span_length(self->rest))
        return clua_fail(self->error, "the file is cut off: it promises %.0f entries, more than it holds",
                         entries);
    return end_line(self);
}

/* As its bytes in the dtype, which are 8 a part. */
typedef union {
    double parts[2];
    uint64_t integer;
} value;

static bool parse_value(parser *self, value *result) {
    *result = (value){{self->parts == 0}};
    for (int part = 0; part < self->parts; part++) {
        skip_blanks(self);
        clua_number number;
        const char *end = clua_number_scan(self->rest, '.', &number);
        bool is_integer = clua_dtype_is_integer(self->dtype);
        if (!end || (unsigned char)*end > ' ' ||
            (is_integer && !clua_number_to_integer(&number, self->dtype, &result->integer)))
            return fail_at(self, is_integer ? "an integer of 64 bits" : "a number", next_word(self));
        if (!is_integer) result->parts[part] = number.value;
        self->rest.begin = end;
    }
    return end_line(self) && (self->line % 65536 || clua_interrupt_check(self->error));
}

/* The entry on the other side of the diagonal. */
static value mirrored(const parser *self, value entry) {
    if (self->symmetry == SKEW && clua_dtype_is_integer(self->dtype))
        return (value){.integer = -entry.integer};
    if (self->symmetry == SKEW) entry.parts[0] = -entry.parts[0];
    if (self->symmetry == SKEW || self->symmetry == HERMITIAN) entry.parts[1] = -entry.parts[1];
    return entry;
}

static void store(clua_dataset *data, int64_t position, value entry) {
    memcpy(clua_dataset_element(data, (size_t)position), &entry, data->dtype == CLUA_COMPLEX128 ? 16 : 8);
}

/* Column by column, and of a symmetric matrix only the lower triangle. */
static bool parse_dense(parser *self, clua_dataset *data) {
    data->dtype = self->dtype;
    data->shape = (clua_shape){2, {self->rows, self->columns}};
    if (!clua_input_allocate(self->input, data, self->error)) return false;
    for (int64_t column = 0; self->rows && column < self->columns; column++) {
        for (int64_t row = self->symmetry == GENERAL ? 0 : column + (self->symmetry == SKEW);
             row < self->rows; row++) {
            value entry;
            if (!parse_value(self, &entry)) return false;
            if (self->symmetry != GENERAL) store(data, column * self->columns + row, mirrored(self, entry));
            store(data, row * self->columns + column, entry);
        }
    }
    return true;
}

static bool add_list(parser *self, clua_dataset *group, const char *name, clua_dtype dtype) {
    clua_dataset *list = clua_dataset_add(group, name, CLUA_NUMBERS, self->error);
    if (!list) return false;
    list->dtype = dtype;
    list->shape = (clua_shape){1, {self->symmetry == GENERAL ? self->entries : 2 * self->entries}};
    return clua_input_allocate(self->input, list, self->error);
}

static void add_entry(clua_dataset *group, int64_t position, int64_t row, int64_t column, value entry) {
    ((int64_t *)group->members[0]->elements)[position] = row;
    ((int64_t *)group->members[1]->elements)[position] = column;
    store(group->members[2], position, entry);
}

static bool parse_sparse(parser *self, clua_dataset *data) {
    if (!add_list(self, data, "rows", CLUA_INT64) || !add_list(self, data, "columns", CLUA_INT64) ||
        !add_list(self, data, "data", self->dtype))
        return false;
    int64_t count = 0;
    for (int64_t left = self->entries, row, column; left > 0; left--) {
        value entry;
        if (!parse_count(self, 1, self->rows, "a row of the matrix", &row) ||
            !parse_count(self, 1, self->columns, "a column of the matrix", &column) ||
            !parse_value(self, &entry))
            return false;
        add_entry(data, count++, row, column, entry);
        if (self->symmetry != GENERAL && row != column)
            add_entry(data, count++, column, row, mirrored(self, entry));
    }
    for (size_t k = 0; k < data->count; k++) data->members[k]->shape.lengths[0] = count;
    return clua_dataset_add_header(data, CLUA_GROUP, self->error) &&
           clua_dataset_add_integer(data->header, "rows", self->rows, self->error) &&
           clua_dataset_add_integer(data->header, "columns", self->columns, self->error);
}

static bool parse(parser *self, clua_dataset *data) {
    return parse_banner(self) && parse_sizes(self) &&
           (self->is_sparse ? parse_sparse : parse_dense)(self, data) &&
           (clua_span_is_empty(self->rest) || fail_at(self, "the end of the entries", next_word(self)));
}

bool clua_matrix_market_read(clua_input *input, clua_dataset *data, clua_error *error) {
    clua_text text = {0};
    bool read =
        clua_input_read_text(input, &text, input->size, "the text", error) &&
        parse(&(parser){{text.data, text.data + text.length}, .line = 1, .input = input, .error = error},
              data);
    clua_text_free(&text);
    return read;
}
