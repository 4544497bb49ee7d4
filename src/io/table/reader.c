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
    if (self->rows == 0 && !self->survey.names.at)
        return fail_at(self, where,
                       "is not a number (if the line is a title or names, begin it with #), and skiprows or "
                       "header = n can say what its line is" ADVICE);
    return fail_at(self, where, "is not a number (if it marks a missing value, give it in na_values)" ADVICE);
}

/* A word is the likelier fault. */
static bool fail_width(const clua_reader *self, clua_cursor row, size_t cells) {
    clua_place where = {.line = row.line};
    for (bool has_more = !self->survey.takes_words; has_more;) {
        clua_cell cell;
        has_more = clua_cursor_take(&row, &cell);
        where.cell++, where.text = cell.text;
        if (clua_cell_read(cell, &self->survey.spelling, &(clua_number){0}) == CLUA_CELL_WORD)
            return fail_word(self, where);
    }
    return clua_fail(self->error, "line %zu has %zu cell%s, but the table has %zu%s", where.line, cells,
                     cells == 1 ? "" : "s", self->survey.width,
                     row.separator == ' ' ? " (if blanks separate thousands, save it without)" : "");
}

/* Fills `self->cells`. Those past the table's width must be empty, and a short row that is empty is none. */
static bool take_cells(clua_reader *self, clua_cursor *cursor, bool *is_row) {
    clua_cursor row = *cursor;
    size_t count = 0, last_filled = 0, width = self->survey.width;
    for (bool has_more = true; has_more;) {
        clua_cell spare, *cell = count < width ? &self->cells[count] : &spare;
        has_more = clua_cursor_take(cursor, cell);
        count++;
        if (!clua_span_is_empty(cell->text)) last_filled = count;
    }
    self->line = row.line;
    *is_row = count >= width;
    if (cursor->is_unclosed && self->survey.takes_words)
        return clua_fail(self->error, "line %zu has a quote that is never closed", row.line);
    return (*is_row ? last_filled <= width : last_filled == 0) || fail_width(self, row, count);
}

typedef bool visitor(clua_reader *self, clua_column *column, clua_cell cell);

static inline bool visit_rows(clua_reader *self, visitor *visit) {
    self->rows = 0;
    for (clua_cursor cursor = self->survey.body; clua_cursor_find_row(&cursor);) {
        bool is_row;
        if (!clua_interrupt_check(self->error) || !take_cells(self, &cursor, &is_row)) return false;
        if (!is_row) continue;
        for (clua_column *column = self->columns; column < self->columns + self->count; column++)
            if (!visit(self, column, self->cells[column->cell])) return false;
        self->rows++;
    }
    return true;
}

/* The mark that separates thousands, unless some number shows that it is decimal. Spreadsheets write
 * semicolons where commas are decimal. */
static char doubtful_mark(const clua_survey *survey) {
    if (survey->spelling.decimal) return 0;
    return survey->body.separator != ';' ? ',' : survey->is_declared ? 0 : '.';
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
    if (number->is_integer) return fits_integer(number, CLUA_INT64) ? INTEGERS : LONG_INTEGERS;
    if (!number->mark) return FLOATS;
    return FLOATS | (number->mark == '.' ? POINTS : COMMAS) | (number->groupable ? 0 : SURE_MARKS);
}

static bool classify_cell(clua_reader *self, clua_column *column, clua_cell cell) {
    clua_number number;
    if (column->seen & WORDS) return true;
    switch (clua_cell_read(cell, &self->survey.spelling, &number)) {
    case CLUA_CELL_EMPTY:
        column->seen |= cell.is_quoted && self->survey.width > 1 ? EMPTY_STRINGS : GAPS;
        break;
    case CLUA_CELL_MISSING: column->seen |= GAPS; break;
    case CLUA_CELL_NUMBER: column->seen |= classify_number(&number); break;
    case CLUA_CELL_WORD: column->seen |= clua_cell_truth(cell.text) < 0 ? WORDS : TRUTHS; break;
    }
    return true;
}

/* Numbers stay text if they would lose digits, or if their mark may separate thousands. */
static bool is_text(unsigned seen, unsigned doubted) {
    if (seen & TRUTHS) return seen != TRUTHS;
    return seen & (WORDS | doubted) || seen == EMPTY_STRINGS || (seen & POINTS && seen & COMMAS) ||
           (seen & LONG_INTEGERS && !(seen & FLOATS));
}

bool clua_reader_classify(clua_reader *self) {
    if (!visit_rows(self, classify_cell)) return false;
    char mark = doubtful_mark(&self->survey);
    unsigned doubted = mark == '.' ? POINTS : mark == ',' ? COMMAS : 0;
    for (size_t k = 0; k < self->count; k++) {
        unsigned seen = self->columns[k].seen;
        if (seen & doubted && seen & SURE_MARKS && !is_text(seen, 0)) doubted = 0;
    }
    for (size_t k = 0; k < self->count; k++) {
        unsigned seen = self->columns[k].seen;
        clua_dataset *data = self->columns[k].data;
        data->form = is_text(seen, doubted) ? CLUA_STRINGS : CLUA_NUMBERS;
        data->dtype = seen == TRUTHS ? CLUA_BOOL : seen == INTEGERS ? CLUA_INT64 : CLUA_FLOAT64;
    }
    return true;
}

static bool note_mark(clua_reader *self, const clua_number *number, clua_place where) {
    clua_place *same = number->mark == '.' ? &self->point : &self->comma;
    const clua_place *other = number->mark == '.' ? &self->comma : &self->point;
    self->mark_is_decimal |= !number->groupable;
    if (same->line) return true;
    *same = where;
    if (!other->line) return true;
    char complaint[160];
    snprintf(complaint, sizeof complaint,
             "has a %s, and line %zu, cell %zu a %s: use one decimal mark, and no thousands separators",
             number->mark == '.' ? "point" : "comma", other->line, other->cell,
             number->mark == '.' ? "comma" : "point");
    return fail_at(self, where, complaint);
}

static bool store_number(const clua_reader *self, const clua_column *column, const clua_number *number,
                         clua_place where) {
    clua_dtype dtype = column->data->dtype;
    void *element = clua_dataset_element(column->data, self->rows * column->stride + column->offset);
    uint64_t bits = number->negative ? -number->magnitude : number->magnitude;
    if (dtype == CLUA_FLOAT64) {
        *(double *)element = number->value;
    } else if (!clua_dtype_is_integer(dtype)) {
        clua_scalar_store((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = number->value}, dtype, element);
    } else if (fits_integer(number, dtype)) {
        memcpy(element, &bits, clua_dtypes[dtype].size);
    } else {
        char complaint[64];
        snprintf(complaint, sizeof complaint, "%s %s",
                 clua_span_is_empty(where.text) ? "is empty, and there is no NaN in" : "does not fit",
                 clua_dtypes[dtype].name);
        return fail_at(self, where, complaint);
    }
    return true;
}

static bool store_cell(clua_reader *self, clua_column *column, clua_cell cell) {
    if (column->data->form == CLUA_STRINGS) return clua_cell_append(column->data, cell, self->error);
    clua_place where = {self->line, column->cell + 1, cell.text};
    clua_number number;
    clua_cell_kind kind = clua_cell_read(cell, &self->survey.spelling, &number);
    if (kind == CLUA_CELL_WORD) {
        if (column->seen != TRUTHS) return fail_word(self, where);
        bool truth = clua_cell_truth(cell.text);
        number = (clua_number){.value = truth, .whole = true, .magnitude = truth};
    } else if (kind != CLUA_CELL_NUMBER) {
        number = (clua_number){.value = NAN};
    }
    return (!number.mark || self->survey.by_columns || note_mark(self, &number, where)) &&
           store_number(self, column, &number, where);
}

bool clua_reader_store(clua_reader *self) {
    if (!visit_rows(self, store_cell)) return false;
    char mark = self->mark_is_decimal ? 0 : doubtful_mark(&self->survey);
    clua_place first = mark == '.' ? self->point : self->comma;
    return !mark || !first.line ||
           fail_at(
               self, first,
               "is ambiguous: if its mark is decimal give that as the option decimal, and if it separates "
               "thousands save the table without");
}
