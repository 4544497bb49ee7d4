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
    static const char *const unavailable[] = {"#n/a", "#n/b", "#n/d", "#nv", NULL};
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

bool clua_cell_is_placeholder(clua_span cell) {
    static const char *const words[] = {"na", "n/a", "null", "none", "missing", NULL};
    return !clua_span_is_empty(cell) && (begins_with_error(cell) || clua_span_is_one_of(cell, words));
}

static const char *skip_padding(const clua_cells *cells, const char *at) {
    while (at < cells->rest.end && (*at == ' ' || (*at == '\t' && cells->separator != '\t'))) at++;
    return at;
}

static bool separates(const clua_cells *cells, char c) {
    return c == cells->separator || (c == '\t' && cells->separator == ' ');
}

/* `at` is not the line's first character. */
static bool opens_comment(const clua_cells *cells, const char *at) {
    return *at == '#' && !cells->keep_comments && is_blank(at[-1]) &&
           clua_line_is_comment((clua_span){at, cells->rest.end});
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
