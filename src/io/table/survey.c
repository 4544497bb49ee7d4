#include "io/table/survey.h"

#include "io/table/number.h"

enum { SAMPLED_ROWS = 100, NAME_LINES = 8 };

/* In order of preference, so a lone column counts as tab-separated. */
static const char all_separators[] = "\t;, ";

/* What a line holds if it is cut by one separator. */
typedef struct {
    size_t cells, filled, last_filled;
    size_t numbers;
    size_t spoiled;    /* cells that stand for a number without being one: n/a, 12kg */
    size_t units;      /* cells such as mm or [kg] */
    bool number_first; /* or a placeholder */
} tally;

static bool is_unit(clua_span cell) {
    static const char *const units[] = {"-",  "%",   "s",   "ms", "us",  "ns",  "min", "m",  "cm", "mm",
                                        "um", "nm",  "km",  "kg", "mg",  "hz",  "khz", "v",  "mv", "ma",
                                        "pa", "kpa", "bar", "ev", "deg", "rad", "m/s", "°c", NULL};
    return *cell.begin == '(' || *cell.begin == '[' || clua_span_is_one_of(cell, units);
}

/* 12kg, (3), <0.1, or full-width digits. */
static bool begins_as_number(clua_span cell) {
    while (cell.begin < cell.end && strchr("-(<>~$", *cell.begin)) cell.begin++;
    if (clua_span_skip(&cell, "\xef\xbc")) return cell.begin < cell.end && (*cell.begin & 0xf0) == 0x90;
    return cell.begin < cell.end && clua_is_digit(*cell.begin);
}

static tally count_cells(clua_cells cells) {
    tally self = {0};
    for (clua_span cell; clua_cells_next(&cells, &cell);) {
        self.cells++;
        if (clua_span_is_empty(cell)) continue;
        bool number = clua_is_number(cell), placeholder = clua_cell_is_placeholder(cell);
        if (self.filled++ == 0) self.number_first = number || placeholder;
        self.last_filled = self.cells;
        self.numbers += number;
        self.spoiled += !number && (placeholder || begins_as_number(cell));
        self.units += is_unit(cell);
    }
    return self;
}

static tally count_row(clua_span line, char separator) {
    return clua_line_is_comment(line) ? (tally){0} : count_cells(clua_cells_of(line, separator));
}

/* A line's worth as a row: how many numbers it has, if it has nothing else. */
static size_t pure_numbers(tally row) {
    return row.numbers == row.filled ? row.numbers : 0;
}

static size_t any_numbers(tally row) {
    return row.numbers;
}

/* Moves to just before the first line that has some worth with one of the separators. */
static bool find_row(clua_lines *lines, const char *separators, size_t (*worth)(tally)) {
    clua_span line;
    for (clua_lines next = *lines; clua_lines_next(&next, &line); *lines = next)
        for (const char *separator = separators; *separator; separator++)
            if (worth(count_row(line, *separator))) return true;
    return false;
}

static size_t score(clua_lines lines, char separator, size_t (*worth)(tally)) {
    size_t total = 0;
    clua_span line;
    for (int row = 0; row < SAMPLED_ROWS && clua_lines_next(&lines, &line); row++)
        total += worth(count_row(line, separator));
    return total;
}

static char best_separator(clua_lines lines, const char *separators, size_t (*worth)(tally)) {
    char best = *separators;
    for (const char *other = separators + 1; *other; other++)
        if (score(lines, *other, worth) > score(lines, best, worth)) best = *other;
    return best;
}

/* Excel takes a first line such as "sep=;" for the separator, and so do we. */
static bool take_declaration(clua_lines *lines, char separators[static 2]) {
    clua_lines next = *lines;
    clua_span line;
    if (!clua_lines_next(&next, &line) || !clua_span_skip(&line, "sep=") || clua_span_length(line) != 1)
        return false;
    separators[0] = *line.begin;
    separators[1] = '\0';
    *lines = next;
    return true;
}

static bool has_open_quote(clua_span text) {
    bool open = false;
    for (const char *at = text.begin; at < text.end; at++) open ^= *at == '"';
    return open;
}

/* Takes a line above `end`, with the following ones if a quoted name runs on into them. */
static bool next_text(clua_lines *lines, const char *end, clua_span *text) {
    if (lines->rest.begin >= end || !clua_lines_next(lines, text)) return false;
    if (!has_open_quote(*text) || clua_line_is_comment(*text)) return true;
    clua_lines next = *lines;
    clua_span line;
    for (int joined = 1; joined < NAME_LINES && next.rest.begin < end && clua_lines_next(&next, &line);
         joined++) {
        if (!has_open_quote(line)) continue;
        text->end = line.end;
        *lines = next;
        break;
    }
    return true;
}

/* The state of a walk down the lines above the first one that is all numbers. */
typedef struct {
    clua_survey *survey;
    tally row;         /* that first one */
    bool under_names;  /* the last text had a cell for each column */
    bool in_rows;      /* the lines since `survey->body` are rows, though not all numbers */
    size_t lone_title; /* the number of the last line, if it was text in one cell */
} walk;

static bool fits(const walk *self, tally text) {
    return text.cells >= self->row.last_filled && text.last_filled <= self->row.cells;
}

/* A title in a spreadsheet has a cell for each column too, but only fills the first. */
static bool under_full_names(const walk *self) {
    return self->under_names && self->survey->named >= self->row.last_filled;
}

/* A row with a word in it must be refused, not skipped as a title. Between spaces, "Run 7" is a title. */
static bool is_faulty_row(const walk *self, clua_span line, tally text) {
    if (self->row.cells == 1 && self->lone_title && count_row(line, ' ').numbers > 0) return true;
    if (text.numbers == 0) return under_full_names(self) && text.spoiled == text.filled;
    if (self->survey->separator != ' ') return fits(self, text) || text.number_first || self->under_names;
    return (fits(self, text) || text.numbers >= self->row.cells) && (self->under_names || text.number_first);
}

/* The last text with a cell for each column has the names, unless it gives their units. */
static void consider_names(walk *self, clua_span line, bool comment) {
    clua_cells cells = clua_cells_of(line, self->survey->separator);
    cells.keep_comments = true;
    tally text = count_cells(cells);
    bool usable = fits(self, text) && text.numbers < text.filled;
    if (comment && (self->under_names || !usable)) return;
    if (self->under_names && usable && text.units == text.filled) return;
    self->under_names = usable && !comment;
    self->survey->names = usable ? line : (clua_span){NULL, NULL};
    self->survey->named = usable ? text.last_filled : 0;
}

static void enter_rows(walk *self, clua_lines before) {
    if (!self->in_rows) self->survey->body = before;
    self->in_rows = true;
}

static void visit_empty(walk *self, clua_span line, tally text, clua_lines before) {
    if (!self->under_names)
        self->in_rows = false; /* what a gap sets apart is a title, such as "Rate,1000" */
    else if (under_full_names(self) && (text.cells > 1 || !clua_span_is_empty(clua_line_trim(line))))
        enter_rows(self, before);
}

static void visit(walk *self, clua_span line, clua_lines before) {
    tally text = count_row(line, self->survey->separator);
    if (clua_line_is_comment(line)) {
        line = clua_line_trim(line);
        while (clua_span_skip(&line, "#")) continue;
        consider_names(self, clua_line_trim(line), true);
    } else if (text.filled == 0) {
        visit_empty(self, line, text, before);
    } else if (is_faulty_row(self, line, text)) {
        enter_rows(self, before);
    } else {
        self->in_rows = false;
        consider_names(self, line, false);
    }
    self->lone_title = text.cells == 1 && text.filled == 1 ? before.number + 1 : 0;
}

/* Fills in the survey, and returns the number of a one-cell line right above the numbers, or 0. */
static size_t walk_down(clua_lines lines, clua_lines numbers, char separator, clua_survey *survey) {
    clua_span line = numbers.rest;
    clua_lines_next(&(clua_lines){numbers.rest, 0}, &line);
    walk self = {.survey = survey, .row = count_row(line, separator)};
    *survey = (clua_survey){.separator = separator, .cells = self.row.cells};
    for (clua_lines before = lines; next_text(&lines, numbers.rest.begin, &line); before = lines)
        visit(&self, line, before);
    enter_rows(&self, numbers);
    return self.lone_title;
}

/* Whether every row is one number, if its comma is decimal. `uneven` says that a row has none, other than the
 * last, which may have been cut off. */
static bool could_be_one_column(clua_lines lines, bool *uneven) {
    bool lacked = false;
    for (clua_span line; clua_lines_next(&lines, &line);) {
        tally row = count_row(line, '\t');
        if (row.filled == 0) continue;
        if (row.cells > 1 || row.numbers == 0) return false;
        *uneven |= lacked;
        lacked = !memchr(line.begin, ',', clua_span_length(line));
    }
    return true;
}

bool clua_survey_table(clua_span text, clua_survey *survey, clua_error *error) {
    char separators[sizeof all_separators];
    strcpy(separators, all_separators);
    clua_lines top = {text, 0};
    bool declared = take_declaration(&top, separators);

    /* If every row has a word, the reader is still led to the first, to name it. */
    clua_lines numbers = top;
    size_t (*worth)(tally) = find_row(&numbers, separators, pure_numbers) ? pure_numbers : any_numbers;
    if (worth == any_numbers) numbers = top;
    if (!find_row(&numbers, separators, worth)) return clua_fail(error, "there are no numbers in it");
    char separator = best_separator(numbers, separators, worth);
    if (worth == any_numbers) find_row(&numbers, (char[]){separator, '\0'}, worth);

    size_t title = walk_down(top, numbers, separator, survey);
    survey->declared = declared;
    bool uneven = false;
    if (declared || separator != ',' || !title || !could_be_one_column(numbers, &uneven)) return true;
    if (uneven) walk_down(top, numbers, '\t', survey);
    return uneven ||
           clua_fail(error,
                     "line %zu, cell 1: '%.*s' is ambiguous under the one name on line %zu: add the "
                     "first line 'sep=;' for one column with decimal commas, or 'sep=,' for two",
                     numbers.number + 1, (int)strcspn(numbers.rest.begin, "\r\n"), numbers.rest.begin, title);
}
