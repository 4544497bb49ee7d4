#include "io/table/cell.h"

bool clua_lines_next(clua_lines *lines, clua_span *line) {
    if (clua_span_is_empty(lines->rest)) return false;
    const char *end = lines->rest.begin + strcspn(lines->rest.begin, "\r\n");
    *line = (clua_span){lines->rest.begin, end};
    if (end[0] == '\r' && end[1] == '\r' && end[2] == '\n') end++;
    if (end[0] == '\r' && end[1] == '\n') end++;
    lines->rest.begin = *end ? end + 1 : end;
    lines->number++;
    return true;
}

static bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

clua_span clua_line_trim(clua_span line) {
    while (line.begin < line.end && is_blank(*line.begin)) line.begin++;
    while (line.begin < line.end && is_blank(line.end[-1])) line.end--;
    return line;
}

/* Such errors are in capitals and end with ! or ? in every language, but for "not available". */
static bool begins_with_error(clua_span text) {
    static const char *const unavailable[] = {"#n/a", "#na", "#n/b", "#n/d", "#nv", NULL};
    clua_span word = {text.begin, text.begin + 1};
    while (word.end < text.end &&
           ((*word.end >= 'A' && *word.end <= 'Z') || *word.end == '/' || *word.end == '0'))
        word.end++;
    bool exclaimed = word.end < text.end && (*word.end == '!' || *word.end == '?');
    return *text.begin == '#' &&
           ((exclaimed && clua_span_length(word) > 3) || clua_span_is_one_of(word, unavailable));
}

bool clua_line_is_comment(clua_span line) {
    while (line.begin < line.end && is_blank(*line.begin)) line.begin++;
    return line.begin < line.end && *line.begin == '#' && !begins_with_error(line);
}

static size_t take_hashes(clua_span *text) {
    size_t count = 0;
    while (clua_span_skip(text, "#")) count++;
    return count;
}

bool clua_cell_is_overflow(clua_span cell) {
    return take_hashes(&cell) > 1 && clua_span_is_empty(cell);
}

/* Windows' C libraries print -nan(ind), 1.#QNAN and -1.#INF. */
static bool is_windows_nan(clua_span cell) {
    clua_span_skip(&cell, "-");
    return clua_span_skip(&cell, "nan(") || clua_span_skip(&cell, "1.#");
}

bool clua_cell_is_placeholder(clua_span cell) {
    static const char *const words[] = {"na", "n/a", "<na>", "null", "none", "missing", "?", NULL};
    return !clua_span_is_empty(cell) && (begins_with_error(cell) || clua_cell_is_overflow(cell) ||
                                         is_windows_nan(cell) || clua_span_is_one_of(cell, words));
}

bool clua_cell_begins_as_number(clua_span cell) {
    while (cell.begin < cell.end && strchr("-(<>~$", *cell.begin)) cell.begin++;
    if (clua_span_skip(&cell, "\xef\xbc")) return cell.begin < cell.end && (*cell.begin & 0xf0) == 0x90;
    return cell.begin < cell.end && clua_is_digit(*cell.begin);
}

bool clua_cell_is_figures(clua_span cell) {
    const char *at = cell.begin;
    while (at < cell.end && !clua_is_letter(*at)) at++;
    return at == cell.end && clua_cell_begins_as_number(cell);
}

static const char *skip_padding(const clua_cells *cells, const char *at) {
    while (at < cells->rest.end && (*at == ' ' || (*at == '\t' && cells->separator != '\t'))) at++;
    return at;
}

static bool separates(const clua_cells *cells, char c) {
    return c == cells->separator || (c == '\t' && cells->separator == ' ');
}

/* Four hashes or more, with no words after them. */
static bool begins_with_overflow(clua_span text) {
    if (take_hashes(&text) < 4) return false;
    text = clua_line_trim(text);
    return clua_span_is_empty(text) || strchr("0123456789-#", *text.begin);
}

/* `at` is not the line's first character. */
static bool opens_comment(const clua_cells *cells, const char *at) {
    clua_span rest = {at, cells->rest.end};
    return *at == '#' && !cells->keep_comments && is_blank(at[-1]) && clua_line_is_comment(rest) &&
           !begins_with_overflow(rest);
}

/* The quote that closes the one at `at`, or NULL. */
static const char *find_closing(const char *at, const char *end) {
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1))) && at + 1 < end && at[1] == '"') at++;
    return at;
}

/* Moves to the next cell, from the separator or comment that ends this one. */
static void advance(clua_cells *cells, const char *stop) {
    cells->done = stop == cells->rest.end || *stop == '#';
    if (cells->done) return;
    cells->rest.begin = skip_padding(cells, stop + 1);
    if (cells->separator == ' ')
        cells->done = clua_span_is_empty(cells->rest) || opens_comment(cells, cells->rest.begin);
}

bool clua_cells_next(clua_cells *cells, clua_span *cell) {
    if (cells->done) return false;
    const char *begin = skip_padding(cells, cells->rest.begin), *end = cells->rest.end;
    const char *closing = begin < end && *begin == '"' ? find_closing(begin, end) : NULL;
    const char *stop = closing ? closing + 1 : begin;
    while (stop < end && !separates(cells, *stop) && !(stop > begin && opens_comment(cells, stop))) stop++;
    *cell = clua_line_trim((clua_span){begin, stop});
    cells->quoted = closing && closing + 1 == cell->end;
    if (cells->quoted) *cell = clua_line_trim((clua_span){begin + 1, closing});
    advance(cells, stop);
    return true;
}
