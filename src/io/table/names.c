#include "io/table/names.h"

#include "io/table/cell.h"
#include "io/table/encoding.h"
#include "io/table/number.h"
#include "io/table/thousands.h"

/* Apostrophes that it has already are looked past, so that adding one can always be undone. */
static bool needs_guard(clua_span name) {
    static const char *const truths[] = {"true", "false", NULL};
    while (name.begin < name.end && strchr("' \t", *name.begin)) name.begin++;
    name = clua_line_trim(name);
    if (clua_span_is_empty(name)) return false;
    return strchr("=+-@", *name.begin) || clua_is_number(name) || clua_cell_is_figures(name) ||
           clua_thousands_in_cell(name) || clua_cell_is_placeholder(name) ||
           clua_span_is_one_of(name, truths);
}

static void parse_name(clua_text *names, clua_span name, bool quoted) {
    if (needs_guard(name)) clua_span_skip(&name, "'");
    for (const char *quote; quoted && (quote = memchr(name.begin, '"', clua_span_length(name)));) {
        clua_encoding_append(names, (clua_span){name.begin, quote + 1});
        name.begin = quote + 2;
    }
    clua_encoding_append(names, name);
}

/* A name that wraps in its cell becomes one line, so that it can be saved again. */
static void unwrap(clua_text *names, size_t from) {
    size_t length = from;
    for (size_t k = from; k < names->length; k++) {
        char c = names->data[k];
        if (c == '\r' && names->data[k + 1] == '\n') continue;
        names->data[length++] = (unsigned char)c < ' ' && c != '\t' ? ' ' : c;
    }
    names->length = length;
}

void clua_names_parse(clua_text *names, clua_span line, char separator, size_t count) {
    clua_cells cells = clua_cells_of(line, separator);
    cells.keep_comments = true;
    for (clua_span cell; count > 0; count--) {
        size_t start = names->length;
        if (clua_cells_next(&cells, &cell)) parse_name(names, cell, cells.quoted);
        unwrap(names, start);
        clua_text_append(names, "", 1);
    }
}

/* A spreadsheet may split by another separator than ours, and two things are special at a file's start. */
static bool needs_quotes(const char *name) {
    clua_span rest = {name, name + strlen(name)};
    return !*name || strpbrk(name, ",;\t \"#") || clua_span_skip(&rest, "sep=") ||
           clua_span_skip(&rest, "\xef\xbb\xbf");
}

static void format_name(clua_text *line, const char *name) {
    bool quoted = needs_quotes(name);
    if (quoted) clua_text_add(line, "\"");
    if (needs_guard((clua_span){name, name + strlen(name)})) clua_text_add(line, "'");
    for (; *name; name++) {
        if (*name == '"') clua_text_add(line, "\"");
        clua_text_append(line, name, 1);
    }
    if (quoted) clua_text_add(line, "\"");
}

void clua_names_format(clua_text *line, const clua_text *names, char separator) {
    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1) {
        if (at > 0) clua_text_append(line, &separator, 1);
        format_name(line, names->data + at);
    }
}
