#include "io/table/cursor.h"

#include <limits.h>

static bool ends_line(char c) {
    return c == '\n' || c == '\r' || c == '\0';
}

static bool separates(const clua_cursor *self, char c) {
    return c == self->separator || (c == '\t' && self->separator == ' ');
}

static const char *skip_padding(const clua_cursor *self, const char *at) {
    while (*at == ' ' || (*at == '\t' && self->separator != '\t')) at++;
    return at;
}

void clua_cursor_skip_line(clua_cursor *self) {
    const char *end = ends_line(*self->at) ? self->at : self->at + strcspn(self->at, "\r\n");
    if (end[0] == '\r' && end[1] == '\r' && end[2] == '\n') end++;
    if (end[0] == '\r' && end[1] == '\n') end++;
    self->at = *end ? end + 1 : end;
    self->line++;
}

bool clua_cursor_is_blank(const clua_cursor *self) {
    return ends_line(*skip_padding(self, self->at));
}

/* Whether the # at `at` begins what a spreadsheet shows in a cell: an error, or hashes for a number that is
 * too wide. After a blank those must have no words after them. */
static bool begins_cell(const clua_cursor *self, const char *at, bool begins_line) {
    size_t hashes = strspn(at, "#");
    char next = *skip_padding(self, at + hashes);
    if (hashes == 1) return clua_cell_begins_with_error(at);
    if (ends_line(next)) return hashes > 3 && (self->is_narrow || !begins_line);
    return next == self->separator ||
           (hashes > 3 && strchr("0123456789-#", next) && (self->separator == ' ' || !begins_line));
}

bool clua_cursor_is_comment(const clua_cursor *self) {
    const char *at = self->at;
    while (clua_is_blank(*at)) at++;
    if (*at != '#' || begins_cell(self, at, true)) return false;
    bool may_be_word = self->has_words && self->has_begun && self->separator != ' ' && !strchr(" \t#", at[1]);
    return !may_be_word || !(self->is_narrow || memchr(at, self->separator, strcspn(at, "\r\n")));
}

bool clua_cursor_find_row(clua_cursor *self) {
    while (*self->at && (clua_cursor_is_blank(self) || clua_cursor_is_comment(self)))
        clua_cursor_skip_line(self);
    return *self->at != '\0';
}

/* A # after a blank begins a comment where it cannot be part of a text: after a number, or by itself. */
static bool opens_comment(const clua_cursor *self, clua_span before) {
    const char *at = before.end;
    if (self->is_names || !clua_is_blank(at[-1]) || begins_cell(self, at, false)) return false;
    if (!clua_span_is_empty(before)) return clua_is_number(clua_span_trim(before));
    return !self->has_words || clua_is_blank(at[1]);
}

/* Returns where the cell's separator or line end is. */
static const char *take_plain(const clua_cursor *self, const char *begin, clua_cell *cell) {
    static const bool stops[UCHAR_MAX + 1] = {
        ['\0'] = true, ['\n'] = true, ['\r'] = true, ['\t'] = true, ['#'] = true};
    const char *stop = begin;
    for (bool has_hash = false;; has_hash |= *stop++ == '#') {
        while (*stop != self->separator && !stops[(unsigned char)*stop]) stop++;
        if (ends_line(*stop) || separates(self, *stop)) break;
        if (*stop == '#' && !has_hash && stop > self->at && opens_comment(self, (clua_span){begin, stop}))
            break;
    }
    *cell = (clua_cell){.text = clua_span_trim((clua_span){begin, stop})};
    return stop;
}

/* In pieces whose counts fit a byte, which vectorises well. */
static size_t count_line_ends(clua_span text) {
    enum { PIECE = 240 };
    size_t count = 0;
    for (const char *at = text.begin; at < text.end;) {
        uint8_t ends = 0;
        for (const char *stop = text.end - at < PIECE ? text.end : at + PIECE; at < stop; at++)
            ends += (*at == '\n') | ((*at == '\r') & (at[1] != '\n'));
        count += ends;
    }
    return count;
}

/* The same for a cell in quotes, or NULL if they are only part of its text. */
static const char *take_quoted(clua_cursor *self, const char *opening, clua_cell *cell) {
    const char *closing = opening;
    while ((closing = strchr(closing + 1, '"')) && closing[1] == '"') closing++;
    self->is_unclosed |= !closing;
    if (!closing) return NULL;
    const char *stop = separates(self, closing[1]) ? closing + 1 : skip_padding(self, closing + 1);
    if (!ends_line(*stop) && !separates(self, *stop) && !(*stop == '#' && stop > closing + 1)) return NULL;
    *cell = (clua_cell){.text = {opening + 1, closing}, .is_quoted = true};
    self->line += count_line_ends(cell->text);
    return stop;
}

/* The same for a cell that is a bare number, as most are, which is read on the way. */
static const char *take_number(const clua_cursor *self, const char *begin, clua_cell *cell) {
    const char *stop =
        clua_number_scan((clua_span){begin, self->end}, self->separator == ',' ? '.' : ',', &cell->number);
    if (!stop || (*stop != self->separator && !ends_line(*stop))) return NULL;
    cell->text = (clua_span){begin, stop}, cell->is_quoted = false, cell->is_scanned = true;
    return stop;
}

bool clua_cursor_take(clua_cursor *self, clua_cell *cell) {
    const char *begin = skip_padding(self, self->at);
    const char *stop = *begin == '"' ? take_quoted(self, begin, cell) : take_number(self, begin, cell);
    if (!stop) stop = take_plain(self, begin, cell);
    self->has_begun = true;
    bool has_more = separates(self, *stop);
    self->at = stop + has_more;
    if (has_more && self->separator == ' ') {
        const char *next = skip_padding(self, stop);
        has_more = !ends_line(*next) && !(*next == '#' && opens_comment(self, (clua_span){next, next}));
    }
    if (!has_more) clua_cursor_skip_line(self);
    return has_more;
}

size_t clua_cursor_count_lines(const clua_cursor *self) {
    return count_line_ends((clua_span){self->at, self->end}) + 1;
}
