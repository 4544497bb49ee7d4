#include "io/matrix_market.h"

#include "base/interrupt.h"
#include "base/parallel.h"
#include "io/number.h"

#include <inttypes.h>

enum { LEAST_CHUNK = 1 << 20 }; /* bytes for a thread */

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

/* Parses `count` entries from that position on, and moves it past what they fill. */
typedef bool entries_parser(parser *self, clua_dataset *data, int64_t *position, int64_t count);

/* Column by column, and of a symmetric matrix only the lower triangle. Here `count` includes the upper. */
static bool parse_elements(parser *self, clua_dataset *data, int64_t *position, int64_t count) {
    if (count == 0) return true;
    int64_t row = *position % self->rows, column = *position / self->rows;
    for (*position += count; count > 0; count--) {
        if (self->symmetry == GENERAL || row >= column + (self->symmetry == SKEW)) {
            value entry;
            if (!parse_value(self, &entry)) return false;
            if (self->symmetry != GENERAL) store(data, column * self->columns + row, mirrored(self, entry));
            store(data, row * self->columns + column, entry);
        }
        if (++row == self->rows) row = 0, column++;
    }
    return true;
}

static bool parse_triplets(parser *self, clua_dataset *data, int64_t *position, int64_t count) {
    for (int64_t row, column; count > 0; count--) {
        value entry;
        if (!parse_count(self, 1, self->rows, "a row of the matrix", &row) ||
            !parse_count(self, 1, self->columns, "a column of the matrix", &column) ||
            !parse_value(self, &entry))
            return false;
        add_entry(data, (*position)++, row, column, entry);
        if (self->symmetry != GENERAL && row != column)
            add_entry(data, (*position)++, column, row, mirrored(self, entry));
    }
    return true;
}

typedef struct {
    parser own;
    entries_parser *parse;
    clua_dataset *data;
    int64_t position, count;
    const char *end;
    bool is_parsed;
} chunk;

static void *parse_chunk(void *argument) {
    chunk *self = argument;
    clua_error ignored;
    self->own.error = &ignored;
    self->is_parsed = self->parse(&self->own, self->data, &self->position, self->count) &&
                      self->own.rest.begin == self->end;
    self->own.error = NULL;
    return NULL;
}

static int64_t count_lines(const char *at, const char *end) {
    int64_t count = 0;
    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++) count++;
    return count;
}

/* On the bet that each line is an entry. If it is lost, the parser has not moved. */
static bool parse_on_threads(parser *self, entries_parser *parse, clua_dataset *data, int64_t count) {
    chunk chunks[CLUA_MOST_SHARES];
    size_t threads = clua_parallel_count(clua_span_length(self->rest) / LEAST_CHUNK);
    if (threads == 1 || self->symmetry != GENERAL) return false;
    parser cut = *self;
    for (int64_t k = 0, position = 0; k < (int64_t)threads; position += chunks[k++].count) {
        chunks[k] = (chunk){cut, parse, data, position, .count = 0};
        cut.rest.begin += clua_span_length(cut.rest) / (threads - (size_t)k);
        cut.rest.begin += strcspn(cut.rest.begin, "\n");
        if (!end_line(&cut)) return false;
        chunks[k].end = cut.rest.begin;
        if (clua_span_is_empty(cut.rest))
            chunks[k].count = count - position;
        else
            chunks[k].count = count_lines(chunks[k].own.rest.begin, cut.rest.begin);
        if (chunks[k].count > count - position) return false;
    }
    clua_parallel_run(parse_chunk, chunks, threads, sizeof *chunks);
    for (size_t k = 0; k < threads; k++)
        if (!chunks[k].is_parsed) return false;
    self->rest = cut.rest;
    return true;
}

/* Gives how many places were filled. Errors are those of a single parser. */
static bool parse_entries(parser *self, entries_parser *parse, clua_dataset *data, int64_t count,
                          int64_t *filled) {
    bool is_parsed = parse_on_threads(self, parse, data, count);
    *filled = is_parsed ? count : 0;
    return is_parsed || parse(self, data, filled, count);
}

static bool parse_dense(parser *self, clua_dataset *data) {
    data->dtype = self->dtype;
    data->shape = (clua_shape){2, {self->rows, self->columns}};
    return clua_input_allocate(self->input, data, self->error) &&
           parse_entries(self, parse_elements, data, self->rows * self->columns, &(int64_t){0});
}

static bool parse_sparse(parser *self, clua_dataset *data) {
    int64_t count;
    if (!add_list(self, data, "rows", CLUA_INT64) || !add_list(self, data, "columns", CLUA_INT64) ||
        !add_list(self, data, "data", self->dtype) ||
        !parse_entries(self, parse_triplets, data, self->entries, &count))
        return false;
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
