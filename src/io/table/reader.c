#include "io/table/reader.h"

#include "base/interrupt.h"

#include <math.h>
#include <stdio.h>

#define ADVICE "; columns = true loads text, and usecols can leave it out"

static bool fail_at(const clua_reader *self, clua_place where, const char *complaint) {
    char shown[61] = "";
    size_t length = clua_span_length(where.text), kept = length < sizeof shown ? length : sizeof shown - 1;
    while (kept > 0 && kept < length && (where.text.begin[kept] & 0xc0) == 0x80) kept--;
    for (size_t k = 0; k < kept; k++)
        shown[k] = (unsigned char)where.text.begin[k] < ' ' ? '?' : where.text.begin[k];
    return clua_fail(self->error, "line %zu, cell %zu: '%s%s' %s", where.line, where.cell, shown,
                     kept < length ? "..." : "", complaint);
}

static bool fail_word(const clua_reader *self, clua_place where) {
    if (clua_span_skip(&(clua_span){where.text.begin, where.text.end}, "##"))
        return fail_at(self, where,
                       "is not a number: widen the spreadsheet's column, or begin a comment with '# '");
    if (clua_cell_is_grouped(where.text))
        return fail_at(self, where, "is not a number: save the table without thousands separators" ADVICE);
    if (self->rows == 0 && !self->dialect.names.at)
        return fail_at(self, where,
                       "is not a number (if the line is a title or names, begin it with #), and skiprows or "
                       "header = n can say what its line is" ADVICE);
    return fail_at(self, where, "is not a number (if it marks a missing value, give it in na_values)" ADVICE);
}

/* A word is the likelier fault. */
static bool fail_width(const clua_reader *self, clua_cursor row, size_t cells) {
    clua_place where = {.line = row.line};
    for (bool has_more = !self->dialect.takes_words; has_more;) {
        clua_cell cell;
        has_more = clua_cursor_take(&row, &cell);
        where.cell++, where.text = cell.text;
        if (clua_cell_read(&cell, &self->dialect.spelling) == CLUA_CELL_WORD) return fail_word(self, where);
    }
    return clua_fail(self->error, "line %zu has %zu cell%s, but the table has %zu%s", where.line, cells,
                     cells == 1 ? "" : "s", self->dialect.width,
                     row.separator == ' ' ? " (if blanks separate thousands, save it without)" : "");
}

/* Fills `self->cells`. Those past the table's width must be empty, and a short row that is empty is none. */
static bool take_cells(clua_reader *self, clua_cursor *cursor, bool *is_row) {
    clua_cursor row = *cursor;
    size_t count = 0, last_filled = 0, width = self->dialect.width;
    for (bool has_more = true; has_more;) {
        clua_cell spare, *cell = count < width ? &self->cells[count] : &spare;
        has_more = clua_cursor_take(cursor, cell);
        count++;
        if (!clua_span_is_empty(cell->text)) last_filled = count;
    }
    self->line = row.line;
    *is_row = count >= width;
    if (cursor->is_unclosed && self->dialect.takes_words)
        return clua_fail(self->error, "line %zu has a quote that is never closed", row.line);
    return (*is_row ? last_filled <= width : last_filled == 0) || fail_width(self, row, count);
}

typedef bool visitor(clua_reader *self, clua_column *column, clua_cell *cell);

static inline bool visit_rows(clua_reader *self, visitor *visit, size_t most) {
    self->rows = 0;
    for (clua_cursor cursor = self->dialect.body; self->rows < most && clua_cursor_find_row(&cursor);) {
        bool is_row;
        if (!clua_interrupt_check(self->error) || !take_cells(self, &cursor, &is_row)) return false;
        if (!is_row) continue;
        for (clua_column *column = self->columns; column < self->columns + self->count; column++)
            if (!visit(self, column, &self->cells[column->cell])) return false;
        self->rows++, self->stop = cursor.at;
    }
    return true;
}

/* The mark that separates thousands, unless some number shows that it is decimal. Spreadsheets write
 * semicolons where commas are decimal. */
static char doubtful_mark(const clua_dialect *dialect) {
    if (dialect->spelling.decimal) return 0;
    return dialect->body.separator != ';' ? ',' : dialect->is_declared ? 0 : '.';
}

/* What a column has been seen to hold. */
enum {
    INTEGERS = 1,
    LONG_INTEGERS = 2,
    FLOATS = 4,
    TRUTHS = 8,
    GAPS = 16,
    EMPTY_STRINGS = 32,
    WORDS = 64,
    POINTS = 128,
    COMMAS = 256,
    SURE_MARKS = 512
};

static unsigned classify_number(const clua_number *number) {
    if (number->is_integer)
        return clua_number_to_integer(number, CLUA_INT64, &(uint64_t){0}) ? INTEGERS : LONG_INTEGERS;
    if (!number->mark) return FLOATS;
    return FLOATS | (number->mark == '.' ? POINTS : COMMAS) | (number->groupable ? 0 : SURE_MARKS);
}

static unsigned classify(const clua_reader *self, const clua_cell *cell, clua_cell_kind kind) {
    if (kind == CLUA_CELL_NUMBER) return classify_number(&cell->number);
    if (kind == CLUA_CELL_WORD) return clua_cell_truth(cell->text) < 0 ? WORDS : TRUTHS;
    return kind == CLUA_CELL_EMPTY && cell->is_quoted && self->dialect.width > 1 ? EMPTY_STRINGS : GAPS;
}

static bool classify_cell(clua_reader *self, clua_column *column, clua_cell *cell) {
    if (!(column->seen & WORDS))
        column->seen |= classify(self, cell, clua_cell_read(cell, &self->dialect.spelling));
    return true;
}

bool clua_reader_classify(clua_reader *self, size_t rows) {
    return visit_rows(self, classify_cell, rows);
}

/* Numbers stay text if they would lose digits, or if their mark may separate thousands. */
static bool is_text(unsigned seen, unsigned doubted) {
    if (seen & TRUTHS) return seen != TRUTHS;
    return seen & (WORDS | doubted) || seen == EMPTY_STRINGS || (seen & POINTS && seen & COMMAS) ||
           (seen & LONG_INTEGERS && !(seen & FLOATS));
}

bool clua_reader_settle(clua_reader *self) {
    bool has_changed = false;
    char mark = doubtful_mark(&self->dialect);
    unsigned doubted = mark == '.' ? POINTS : mark == ',' ? COMMAS : 0;
    for (size_t k = 0; k < self->count; k++) {
        unsigned seen = self->columns[k].seen;
        if (seen & doubted && seen & SURE_MARKS && !is_text(seen, 0)) doubted = 0;
    }
    for (size_t k = 0; k < self->count; k++) {
        unsigned seen = self->columns[k].seen;
        clua_dtype dtype = is_text(seen, doubted) ? CLUA_DTYPES
                           : seen == TRUTHS       ? CLUA_BOOL
                           : seen == INTEGERS     ? CLUA_INT64
                                                  : CLUA_FLOAT64;
        has_changed |= dtype != self->columns[k].dtype;
        self->columns[k].dtype = dtype;
    }
    return has_changed;
}

static clua_place place_of(const clua_reader *self, const clua_column *column, const clua_cell *cell) {
    return (clua_place){self->line, column->cell + 1, cell->text};
}

static bool note_mark(clua_reader *self, const clua_column *column, const clua_cell *cell) {
    const clua_number *number = &cell->number;
    clua_place *same = number->mark == '.' ? &self->point : &self->comma;
    const clua_place *other = number->mark == '.' ? &self->comma : &self->point;
    self->mark_is_decimal |= !number->groupable;
    if (same->line) return true;
    *same = place_of(self, column, cell);
    if (!other->line) return true;
    char complaint[160];
    snprintf(complaint, sizeof complaint,
             "has a %s, and line %zu, cell %zu a %s: use one decimal mark, and no thousands separators",
             number->mark == '.' ? "point" : "comma", other->line, other->cell,
             number->mark == '.' ? "comma" : "point");
    return fail_at(self, *same, complaint);
}

static bool fail_to_fit(const clua_reader *self, clua_place where, clua_dtype dtype) {
    char complaint[64];
    snprintf(complaint, sizeof complaint, "%s %s",
             clua_span_is_empty(where.text) ? "is empty, and there is no NaN in" : "does not fit",
             clua_dtypes[dtype].name);
    return fail_at(self, where, complaint);
}

static bool store_number(const clua_reader *self, const clua_column *column, const clua_cell *cell) {
    clua_dtype dtype = column->data->dtype;
    void *element = clua_dataset_element(column->data, self->rows * column->stride + column->offset);
    uint64_t bits;
    if (dtype == CLUA_FLOAT64)
        *(double *)element = cell->number.value;
    else if (!clua_dtype_is_integer(dtype))
        clua_scalar_store((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = cell->number.value}, dtype, element);
    else if (clua_number_to_integer(&cell->number, dtype, &bits))
        memcpy(element, &bits, clua_dtypes[dtype].size);
    else
        return fail_to_fit(self, place_of(self, column, cell), dtype);
    return true;
}

static bool store_in_array(clua_reader *self, clua_column *column, clua_cell *cell) {
    clua_cell_kind kind = clua_cell_read(cell, &self->dialect.spelling);
    if (kind == CLUA_CELL_WORD) return fail_word(self, place_of(self, column, cell));
    if (kind != CLUA_CELL_NUMBER) cell->number = (clua_number){.value = NAN};
    return (!cell->number.mark || note_mark(self, column, cell)) && store_number(self, column, cell);
}

/* A cell that the column's type does not hold is left for `clua_reader_settle` to notice. */
static bool store_in_column(clua_reader *self, clua_column *column, clua_cell *cell) {
    if (column->dtype == CLUA_DTYPES)
        return classify_cell(self, column, cell) && clua_cell_append(column->data, cell, self->error);
    clua_cell_kind kind = clua_cell_read(cell, &self->dialect.spelling);
    column->seen |= classify(self, cell, kind);
    if (column->dtype != CLUA_FLOAT64 && column->seen != INTEGERS && column->seen != TRUTHS) return true;
    bool truth = kind == CLUA_CELL_WORD && clua_lower(*cell->text.begin) == 't';
    if (kind != CLUA_CELL_NUMBER)
        cell->number = kind == CLUA_CELL_WORD ? (clua_number){.value = truth, .digits = truth, .exact = true}
                                              : (clua_number){.value = NAN};
    return store_number(self, column, cell);
}

bool clua_reader_store(clua_reader *self, size_t rows) {
    return self->dialect.by_columns ? visit_rows(self, store_in_column, rows)
                                    : visit_rows(self, store_in_array, rows);
}

bool clua_reader_check_mark(const clua_reader *self) {
    char mark = self->mark_is_decimal ? 0 : doubtful_mark(&self->dialect);
    clua_place first = mark == '.' ? self->point : self->comma;
    return !mark || !first.line ||
           fail_at(
               self, first,
               "is ambiguous: if its mark is decimal give that as the option decimal, and if it separates "
               "thousands save the table without");
}
