#include "io/table/survey.h"

#include "io/table/tally.h"
#include "io/table/thousands.h"

enum { SAMPLED_ROWS = 100, NAME_LINES = 8 };

/* In order of preference, so a lone column counts as tab-separated. */
static const char all_separators[] = "\t;, ";

/* A line's worth as a row: how many numbers it has, if it has nothing else. */
static size_t pure_numbers(clua_tally row) {
    return row.numbers == row.filled ? row.numbers : 0;
}

static size_t any_numbers(clua_tally row) {
    return row.numbers;
}

static size_t spoiled_numbers(clua_tally row) {
    return row.spoiled;
}

/* Moves to just before the first line that has some worth with one of the separators. */
static bool find_row(clua_lines *lines, const char *separators, size_t (*worth)(clua_tally)) {
    clua_span line;
    for (clua_lines next = *lines; clua_lines_next(&next, &line); *lines = next)
        for (const char *separator = separators; *separator; separator++)
            if (worth(clua_tally_line(line, *separator))) return true;
    return false;
}

static size_t score(clua_lines lines, char separator, size_t (*worth)(clua_tally)) {
    size_t total = 0;
    clua_span line;
    for (int row = 0; row < SAMPLED_ROWS && clua_lines_next(&lines, &line); row++)
        total += worth(clua_tally_line(line, separator));
    return total;
}

static char best_separator(clua_lines lines, const char *separators, size_t (*worth)(clua_tally)) {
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

static bool fits(const clua_survey *survey, clua_tally text) {
    return text.cells >= survey->filled && text.last_filled <= survey->cells;
}

bool clua_survey_is_comment(const clua_survey *survey, clua_span line) {
    if (!clua_line_is_comment(line)) return false;
    clua_tally row = clua_tally_line(line, survey->separator);
    return row.filled == 0 || !fits(survey, row);
}

/* The state of a walk down the lines above the first one that is all numbers. */
typedef struct {
    clua_survey *survey;
    bool under_names;  /* the last text had a cell for each column */
    bool in_rows;      /* the lines since `survey->body` are rows, though not all numbers */
    size_t title;      /* the number of the last line, if it was text */
    size_t lone_title; /* the same, if it was text in one cell */
} walk;

/* A title in a spreadsheet has a cell for each column too, but only fills the first. */
static bool under_full_names(const walk *self) {
    return self->under_names && self->survey->named >= self->survey->filled;
}

/* Not a rule of dashes, nor a mark such as [Data]. */
static bool is_one_word(clua_span line) {
    clua_cells words = clua_cells_of(line, ' ');
    clua_span word;
    return clua_cells_next(&words, &word) && words.done && !clua_span_is_empty(word) &&
           clua_is_letter(*word.begin);
}

/* Figures other than a date or a time: 1.2.3, <0.1. */
static bool is_malformed(clua_span line) {
    clua_span cell;
    clua_cells_next(&(clua_cells){.rest = line, .separator = '\t'}, &cell);
    for (const char *at = cell.begin + 1; at < cell.end; at++)
        if (clua_is_digit(at[-1]) && strchr("-/:", *at)) return false;
    return clua_cell_is_figures(cell);
}

/* Names may begin with digits, as 400nm does. Above one column, several words are a title and not its name.
 */
static bool is_row_without_numbers(const walk *self, clua_span line, clua_tally text) {
    bool one_column = self->survey->cells == 1;
    if (text.spoiled == text.filled)
        return under_full_names(self) || text.nameless > 0 || (one_column && is_malformed(line));
    return self->title && under_full_names(self) && text.last_filled == 1 && !text.units &&
           is_one_word(line) && (!one_column || is_one_word(self->survey->names));
}

/* Prose is cut by blanks too, and "Run 7" is a title. */
static bool is_row_between_blanks(const walk *self, clua_span line, clua_tally text) {
    if (text.numbers + text.spoiled == text.filled || (under_full_names(self) && text.number_first))
        return true;
    if (!fits(self->survey, text) && text.numbers < self->survey->cells) return false;
    char initial = *clua_line_trim(line).begin;
    bool label = text.filled == 2 && initial != clua_lower(initial);
    return self->under_names || text.number_first || (text.numbers + 1 == text.filled && !label);
}

/* A row with a word in it must be refused, not skipped as a title. */
static bool is_faulty_row(const walk *self, clua_span line, clua_tally text) {
    if (self->survey->cells == 1 && self->lone_title && clua_tally_line(line, ' ').numbers > 0) return true;
    if (text.numbers == 0) return is_row_without_numbers(self, line, text);
    if (self->survey->separator == ' ') return is_row_between_blanks(self, line, text);
    return fits(self->survey, text) || text.number_first || self->under_names;
}

/* The last text with a cell for each column has the names, unless it gives their units. */
static void consider_names(walk *self, clua_span line, bool comment) {
    clua_cells cells = clua_cells_of(line, self->survey->separator);
    cells.keep_comments = true;
    clua_tally text = clua_tally_cells(cells);
    bool usable = fits(self->survey, text) && text.numbers < text.filled;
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

/* One column has no separator to show an empty cell by, so there "" is a row even without a name above it. */
static void visit_empty(walk *self, clua_span line, clua_tally text, clua_lines before) {
    bool blank = text.cells == 1 && clua_span_is_empty(clua_line_trim(line));
    if (!blank && (under_full_names(self) || (self->survey->cells == 1 && text.cells == 1)))
        enter_rows(self, before);
    else if (!self->under_names)
        self->in_rows = false; /* what a gap sets apart is a title, such as "Rate,1000" */
}

static void visit(walk *self, clua_span line, clua_lines before) {
    clua_tally text = clua_tally_line(line, self->survey->separator);
    bool ruled_off =
        clua_line_is_comment(line) && text.filled == 1 && !(self->title && under_full_names(self));
    if (ruled_off || clua_survey_is_comment(self->survey, line)) {
        line = clua_line_trim(line);
        while (clua_span_skip(&line, "#")) continue;
        consider_names(self, clua_line_trim(line), true);
        text = (clua_tally){0};
    } else if (text.filled == 0) {
        visit_empty(self, line, text, before);
    } else if (is_faulty_row(self, line, text)) {
        enter_rows(self, before);
    } else {
        self->in_rows = false;
        consider_names(self, line, false);
    }
    self->title = text.filled > 0 ? before.number + 1 : 0;
    self->lone_title = text.cells == 1 ? self->title : 0;
}

/* Fills in the survey, and returns the state in which the walk reached the numbers. */
static walk walk_down(clua_lines lines, clua_lines numbers, char separator, clua_survey *survey) {
    clua_span line = numbers.rest;
    clua_lines_next(&(clua_lines){numbers.rest, 0}, &line);
    clua_tally row = clua_tally_line(line, separator);
    *survey = (clua_survey){.separator = separator, .cells = row.cells, .filled = row.last_filled};
    walk self = {.survey = survey};
    for (clua_lines before = lines; next_text(&lines, numbers.rest.begin, &line); before = lines)
        visit(&self, line, before);
    enter_rows(&self, numbers);
    return self;
}

/* Whether every row is one number, if its comma is decimal. `uneven` says that a row has none, other than the
 * last, which may have been cut off. */
static bool could_be_one_column(clua_lines lines, bool *uneven) {
    bool lacked = false;
    for (clua_span line; clua_lines_next(&lines, &line);) {
        clua_tally row = clua_tally_line(line, '\t');
        if (row.filled == 0 || clua_line_is_comment(line)) continue;
        if (row.cells > 1 || row.numbers == 0) return false;
        *uneven |= lacked;
        lacked = !memchr(line.begin, ',', clua_span_length(line));
    }
    return true;
}

/* Blanks that group thousands make even rows only if every row has one. Then it takes a second sign: text
 * above that does not name the cells, tabs between the others, or a group such as 007. */
static bool check_blanks(const walk *above, clua_lines lines, clua_error *error) {
    clua_span names = above->survey->names, first = {NULL, NULL};
    bool suspect = above->title && (!names.begin || memchr(names.begin, ',', clua_span_length(names)));
    size_t number = lines.number + 1;
    for (clua_span line; clua_lines_next(&lines, &line);) {
        line = clua_line_trim(line);
        if (clua_span_is_empty(line) || clua_line_is_comment(line)) continue;
        clua_span groups = clua_thousands_find(line);
        if (clua_span_is_empty(groups)) return true;
        if (!first.begin) first = groups;
        suspect |= groups.end[-3] == '0' || memchr(line.begin, '\t', clua_span_length(line));
    }
    return !suspect || !first.begin ||
           clua_fail(
               error,
               "line %zu: '%.*s' is ambiguous: if the blank separates thousands save the table without, "
               "and if it separates cells add the first line 'sep= '",
               number, (int)clua_span_length(first), first.begin);
}

/* Moves to the first row, and returns its separator or 0. If no row is all numbers, the reader is still led
 * to the one that comes nearest, to name its fault. */
static char find_numbers(clua_lines *lines, const char *separators) {
    static size_t (*const worths[])(clua_tally) = {pure_numbers, any_numbers, spoiled_numbers};
    for (size_t k = 0; k < CLUA_COUNT(worths); k++) {
        clua_lines numbers = *lines;
        if (!find_row(&numbers, separators, worths[k])) continue;
        char separator = best_separator(numbers, separators, worths[k]);
        if (worths[k] != pure_numbers) find_row(&numbers, (char[]){separator, '\0'}, worths[k]);
        *lines = numbers;
        return separator;
    }
    return '\0';
}

bool clua_survey_table(clua_span text, clua_survey *survey, clua_error *error) {
    char separators[sizeof all_separators];
    strcpy(separators, all_separators);
    clua_lines top = {text, 0};
    bool declared = take_declaration(&top, separators);
    clua_lines numbers = top;
    char separator = find_numbers(&numbers, separators);
    if (!separator) return clua_fail(error, "there are no numbers in it");

    walk above = walk_down(top, numbers, separator, survey);
    survey->declared = declared;
    if (declared) return true;
    if (separator == ' ') return check_blanks(&above, numbers, error);
    bool uneven = false;
    if (separator != ',' || !above.lone_title || !could_be_one_column(numbers, &uneven)) return true;
    if (uneven) walk_down(top, numbers, '\t', survey);
    bool faulty = survey->body.number < numbers.number; /* the reader has more to say */
    return uneven || faulty ||
           clua_fail(error,
                     "line %zu, cell 1: '%.*s' is ambiguous under the one name on line %zu: add the "
                     "first line 'sep=;' for one column with decimal commas, or 'sep=,' for two",
                     numbers.number + 1, (int)strcspn(numbers.rest.begin, "\r\n"), numbers.rest.begin,
                     above.lone_title);
}
