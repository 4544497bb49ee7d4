#include "io/table/dialect.h"

#include "io/table/row_counts.h"

/* The separator is judged by the rows that begin within so many bytes, and at least so many rows. */
enum { SAMPLE_BYTES = 1 << 17, SAMPLE_ROWS = 8 };

enum { LONGEST_UNIT = 3 }; /* bytes, unless it is in brackets */

/* The first rows, as one separator cuts them. */
typedef struct {
    bool is_numeric;       /* some row is all numbers; most are, if words are allowed */
    size_t score;          /* the numbers in such rows, or else how well the separator cuts them */
    bool has_digits;       /* anywhere */
    clua_row_counts shape; /* the fullest of the last rows that had equal widths */
} sample;

static clua_row_counts take_row(const clua_dialect *self, clua_cursor *cursor) {
    return clua_row_count(cursor, &self->spelling);
}

/* Prose has blanks too, and commas, though not as many on each line. */
static size_t score_separator(char separator, clua_row_counts row, bool is_even) {
    size_t score = (separator == ' ' ? 0 : 2) + (row.numbers > 0 || row.has_quotes);
    return row.cells < 2 || row.cuts_quotes ? 0 : is_even ? 4 * score : score;
}

static sample take_sample(const clua_dialect *self, clua_cursor cursor) {
    sample taken = {0};
    size_t rows = 0, numeric_rows = 0, even_rows = 0, numbers = 0, score = 0, last_cells = 0;
    for (const char *start = cursor.at;
         (rows < SAMPLE_ROWS || cursor.at - start < SAMPLE_BYTES) && clua_cursor_find_row(&cursor); rows++) {
        clua_row_counts row = take_row(self, &cursor);
        bool is_even = row.cells == last_cells && row.cells > 1;
        bool is_better = row.cells != taken.shape.cells || row.last_filled > taken.shape.last_filled;
        if (is_better && (is_even || even_rows == 0)) taken.shape = row;
        if (clua_row_is_numeric(row)) numeric_rows++, numbers += row.numbers;
        even_rows += is_even;
        score += score_separator(cursor.separator, row, is_even);
        last_cells = row.cells;
        taken.has_digits |= row.numbers + row.number_like > 0;
    }
    taken.is_numeric = numeric_rows > 0 && (!self->takes_words || 2 * numeric_rows >= rows);
    taken.score = taken.is_numeric ? numbers : score;
    return taken;
}

/* They are in order of preference, so a lone column counts as tab-separated. */
static char best_separator(const clua_dialect *self, clua_cursor cursor) {
    char separator = '\t';
    sample best = {0};
    for (const char *candidate = "\t;,| "; *candidate; candidate++) {
        cursor.separator = *candidate;
        sample rows = take_sample(self, cursor);
        if (rows.is_numeric == best.is_numeric ? rows.score > best.score : rows.is_numeric)
            separator = *candidate, best = rows;
    }
    return separator;
}

static bool fits(clua_row_counts text, clua_row_counts row) {
    return text.cells >= row.last_filled && text.last_filled <= row.cells;
}

/* A cursor for the names on that line, which may be a comment. */
static clua_cursor as_names(clua_cursor line) {
    if (clua_cursor_is_comment(&line)) line.at += strspn(line.at, " \t"), line.at += strspn(line.at, "#");
    line.is_names = true;
    return line;
}

static clua_row_counts count_names(const clua_dialect *self, clua_cursor line) {
    line = as_names(line);
    return take_row(self, &line);
}

/* Moves past a blank line or a comment, and notes a comment that could name such rows. */
static bool skip_comment(clua_dialect *self, clua_cursor *cursor, clua_row_counts row, bool may_name) {
    bool is_comment = clua_cursor_is_comment(cursor);
    if (!is_comment && !clua_cursor_is_blank(cursor)) return false;
    clua_row_counts text = is_comment && may_name ? count_names(self, *cursor) : (clua_row_counts){0};
    if (text.words > 0 && fits(text, row)) self->names = as_names(*cursor);
    clua_cursor_skip_line(cursor);
    return true;
}

/* In a table with words, the first line that fills over half of a row has the names, if it has no number.
 * What is above it is a title. A data frame leaves its first name empty. */
static void find_worded_rows(clua_dialect *self, clua_cursor cursor, clua_row_counts shape) {
    for (self->body.at = NULL; *cursor.at;) {
        if (skip_comment(self, &cursor, shape, true)) continue;
        clua_cursor line = cursor;
        clua_row_counts text = take_row(self, &cursor);
        if (!fits(text, shape)) continue;
        if (!self->body.at) self->body = line;
        if (2 * (text.filled + (text.first_filled > 1)) <= shape.last_filled) continue;
        if (text.numbers == 0) self->names = as_names(line), self->body = cursor;
        return;
    }
    if (!self->body.at) self->body = cursor;
}

/* Where words are allowed, a first row is names after all if it is unlike the next: "id,2020" or ",0,1". */
static void find_numeric_names(clua_dialect *self) {
    clua_cursor line = self->body;
    if (self->names.at || !self->takes_words || !clua_cursor_find_row(&line)) return;
    clua_cursor below = line;
    clua_row_counts first = take_row(self, &below), second = first;
    clua_cursor next = below;
    if (clua_cursor_find_row(&next)) second = take_row(self, &next);
    bool has_corner = first.first_filled == 2 && second.first_filled == 1 && first.filled + 1 == first.cells;
    if (self->needs_names || first.words > second.words || (self->by_columns && has_corner))
        self->names = as_names(line), self->body = below;
}

/* A walk down the lines above the first row of numbers. */
typedef struct {
    clua_row_counts row;  /* that row */
    bool under_names;     /* the last text had a name for each column */
    bool in_rows;         /* the lines since the dialect's `body` are rows, though not all numbers */
    clua_row_counts last; /* the last line; empty for a comment */
} walk;

/* "Run 7" and "Taken on 5 May" are titles, and "one 2" is not. */
static bool is_row_between_blanks(const walk *above, clua_cursor line, clua_row_counts text) {
    char initial = line.at[strspn(line.at, " \t")];
    bool is_label = text.filled == 2 && initial != clua_lower(initial);
    return text.words == text.number_like || above->under_names ||
           (fits(text, above->row) && text.words == 1 && !is_label);
}

/* "one,2" and "3,n.d.", but not the title "Taken,5,May" above two columns. */
static bool is_row_with_numbers(const walk *above, clua_cursor line, clua_row_counts text) {
    if (line.separator == ' ') return is_row_between_blanks(above, line, text);
    return fits(text, above->row) || text.begins_with_value || above->under_names;
}

/* Words alone are a row only right below the names: "about 1" in a lone column, or "lost,," in several. */
static bool is_row_of_words(const clua_dialect *self, const walk *above, clua_cursor line,
                            clua_row_counts text) {
    if (!above->under_names || !above->last.filled) return false;
    if (self->takes_words) return true;
    line.separator = ' ';
    if (above->row.cells == 1) return take_row(self, &line).numbers > 0;
    return text.cells == above->row.cells && text.filled == 1;
}

/* A row with a word in it must be read, and refused if need be, and not skipped as a title. */
static bool is_row(const clua_dialect *self, const walk *above, clua_cursor line, clua_row_counts text) {
    if (text.filled == 0) return above->under_names || (above->row.cells == 1 && text.has_quotes);
    if (text.numbers > 0) return is_row_with_numbers(above, line, text);
    if (text.words > text.number_like) return is_row_of_words(self, above, line, text);
    return above->under_names || text.broken > 0 || text.words == 0; /* "400nm,500nm" are names */
}

static bool gives_units(const clua_dialect *self, const walk *above, clua_row_counts text) {
    bool is_short = text.longest <= LONGEST_UNIT && text.words > 1;
    return above->under_names && !above->in_rows && text.words == text.filled && text.number_like == 0 &&
           fits(text, above->row) && (text.has_brackets || is_short) &&
           !(self->takes_words && self->names_line);
}

/* The last text with a cell for each column has the names, unless it gives their units. */
static void visit(clua_dialect *self, walk *above, clua_cursor line, clua_row_counts text) {
    if (gives_units(self, above, text)) return;
    if (is_row(self, above, line, text)) {
        if (!above->in_rows) self->body = line;
        above->in_rows = true;
    } else {
        text = count_names(self, line);
        above->in_rows = false;
        if (text.filled == 0 || self->names_line) return;
        self->names = fits(text, above->row) ? as_names(line) : (clua_cursor){0};
        above->under_names = self->names.at && text.last_filled >= above->row.last_filled;
    }
}

/* Returns the state in which it reached the first row of numbers. */
static walk find_numeric_rows(clua_dialect *self, clua_cursor cursor) {
    walk above = {.under_names = self->names_line > 0};
    clua_cursor first = cursor;
    for (clua_cursor next = cursor; !clua_row_is_numeric(above.row) && clua_cursor_find_row(&next);)
        first = next, above.row = take_row(self, &next);
    while (cursor.at < first.at) {
        cursor.is_narrow = above.under_names && above.last.filled && above.row.cells == 1;
        clua_cursor line = cursor;
        clua_row_counts text = {0};
        if (!skip_comment(self, &cursor, above.row, !above.under_names))
            visit(self, &above, line, text = take_row(self, &cursor));
        else if (!above.under_names && clua_cursor_is_blank(&line))
            above.in_rows = false; /* what a gap sets apart is a title, such as "Rate,1000" */
        above.last = text;
    }
    if (!above.in_rows) self->body = first;
    return above;
}

/* The first place where a blank could separate thousands, or NULL. */
static const char *find_groups(const char *line, clua_span *groups) {
    clua_span rest = {line, line + strcspn(line, "\r\n")};
    for (bool is_fraction = false; !clua_span_is_empty(rest); is_fraction = *rest.begin++ == '.') {
        clua_span lead = clua_span_take_digits(&rest), after = rest;
        bool leads = !is_fraction && clua_span_length(lead) - 1 < 3 && *lead.begin != '0';
        if (leads && clua_span_skip(&after, " ") && clua_span_length(clua_span_take_digits(&after)) == 3)
            return (*groups = (clua_span){lead.begin, after.begin}).begin;
        if (clua_span_is_empty(rest)) break;
    }
    return NULL;
}

/* Blanks that group thousands make even rows only if every row has one. Then it takes a second sign: text
 * above that does not name the cells, tabs between the others, or a group such as 007. */
static bool check_blanks(const clua_dialect *self, const walk *above, clua_error *error) {
    const char *names = self->names.at;
    bool is_suspect = above->last.filled && (!names || names[strcspn(names, ",\r\n")] == ',');
    clua_span groups = {0};
    size_t line = 0;
    for (clua_cursor cursor = self->body; clua_cursor_find_row(&cursor); clua_cursor_skip_line(&cursor)) {
        if (!find_groups(cursor.at, &groups)) return true;
        is_suspect |= groups.end[-3] == '0' || cursor.at[strcspn(cursor.at, "\t\r\n")] == '\t';
        line = cursor.line;
    }
    return !is_suspect || !line ||
           clua_fail(
               error,
               "line %zu: '%.*s' is ambiguous: if the blank separates thousands save the table without, "
               "and if it separates cells give delimiter = ' '",
               line, (int)clua_span_length(groups), groups.begin);
}

/* Rows such as 1,5 are one column if the decimal mark is known to be a comma, or if they have one name and
 * some row lacks the comma: other than the last, which may have been cut off. */
static bool settle_commas(clua_dialect *self, const walk *above, clua_cursor top, clua_error *error) {
    bool is_decimal = self->spelling.decimal == ',', lacked = false;
    if (self->spelling.decimal == '.' || (!is_decimal && (above->last.cells != 1 || !above->last.filled)) ||
        above->in_rows)
        return true;
    clua_cursor cursor = self->body;
    for (cursor.separator = '\t'; clua_cursor_find_row(&cursor);) {
        is_decimal |= lacked;
        lacked = cursor.at[strcspn(cursor.at, ",\r\n")] != ',';
        clua_row_counts row = take_row(self, &cursor);
        if (row.cells > 1 || row.words > 0) return true;
    }
    if (!is_decimal)
        return clua_fail(error,
                         "line %zu, cell 1: '%.*s' is ambiguous under one name: give decimal = ',' for one "
                         "column, or delimiter = ',' for two",
                         self->body.line, (int)strcspn(self->body.at, "\r\n"), self->body.at);
    top.separator = self->names.separator = '\t';
    if (!self->names_line) self->names.at = NULL;
    find_numeric_rows(self, top);
    return true;
}

static bool sniff_numbers(clua_dialect *self, clua_cursor top, clua_row_counts *shape, clua_error *error) {
    top.has_words = false;
    walk above = find_numeric_rows(self, top);
    if (!self->is_declared && top.separator == ' ' && !check_blanks(self, &above, error)) return false;
    if (!self->is_declared && top.separator == ',' && !settle_commas(self, &above, top, error)) return false;
    *shape =
        self->body.separator == top.separator ? above.row : (clua_row_counts){.cells = 1, .last_filled = 1};
    return true;
}

/* Separators at the ends of lines make no column, unless some row turns out to fill it. */
static void measure(clua_dialect *self, clua_row_counts row) {
    clua_cursor line = self->names;
    clua_row_counts names = line.at ? take_row(self, &line) : (clua_row_counts){0};
    self->width = names.last_filled > row.last_filled ? names.last_filled : row.last_filled;
    for (clua_cursor cursor = self->body; self->width < row.cells && clua_cursor_find_row(&cursor);) {
        size_t last = take_row(self, &cursor).last_filled;
        if (last > self->width && last <= row.cells) self->width = last;
    }
    self->body.is_narrow = self->width == 1;
}

/* Excel takes a first line such as "sep=;" for the separator, and so do we. */
static void take_declaration(clua_dialect *self, clua_cursor *top) {
    clua_span line = {top->at, top->at + strcspn(top->at, "\r\n")};
    if (!clua_span_skip(&line, "sep=") || clua_span_length(line) != 1 ||
        !strchr(" \t,;|:/\\!$%&*<=>?@^_~", *line.begin))
        return;
    if (!self->separator) self->separator = *line.begin;
    clua_cursor_skip_line(top);
}

static void skip_through(clua_cursor *cursor, size_t line) {
    while (*cursor->at && cursor->line <= line) clua_cursor_skip_line(cursor);
}

/* Obeys the options, and returns a cursor below the lines that they account for. */
static bool find_top(clua_dialect *self, clua_cursor *top, clua_error *error) {
    take_declaration(self, top);
    skip_through(top, self->names_line ? self->names_line - 1 : self->skipped);
    if (self->names_line && (top->line != self->names_line || !*top->at))
        return clua_fail(error, "header is %zu, and there is no such line of names", self->names_line);
    self->is_declared = self->separator;
    top->separator = self->is_declared ? self->separator : best_separator(self, *top);
    if (!self->names_line) return true;
    *top = self->names = as_names(*top);
    take_row(self, top);
    top->is_names = false;
    skip_through(top, self->skipped);
    return true;
}

bool clua_dialect_sniff(clua_dialect *self, clua_span text, clua_error *error) {
    clua_cursor top = {
        .at = text.begin, .end = text.end, .line = 1, .separator = '\t', .has_words = self->takes_words};
    if (!find_top(self, &top, error)) return false;
    sample rows = take_sample(self, top);
    if (!rows.has_digits && !self->takes_words) return clua_fail(error, CLUA_NO_NUMBERS);
    self->body = top;
    if (rows.is_numeric && !sniff_numbers(self, top, &rows.shape, error)) return false;
    if (!rows.is_numeric && !self->names_line) find_worded_rows(self, top, rows.shape);
    find_numeric_names(self);
    measure(self, rows.shape);
    return true;
}
