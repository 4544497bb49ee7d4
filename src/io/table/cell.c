#include "io/table/cell.h"

static bool spells(clua_span text, const char *string) {
    return *text.begin == *string && strlen(string) == clua_span_length(text) &&
           memcmp(text.begin, string, clua_span_length(text)) == 0;
}

/* Those of pandas. Its spellings of NaN are numbers here. */
static bool is_missing_mark(clua_span text) {
    static const char *const marks[] = {"NA",   "N/A",  "n/a",  "#N/A",   "#N/A N/A", "#NA",     "<NA>",
                                        "null", "NULL", "None", "1.#IND", "-1.#IND",  "1.#QNAN", "-1.#QNAN"};
    for (size_t k = 0; k < CLUA_COUNT(marks); k++)
        if (spells(text, marks[k])) return true;
    return false;
}

static bool is_listed(const clua_dataset *na_values, clua_span text, const clua_number *number) {
    for (size_t k = 0; k < na_values->count; k++) {
        const clua_dataset *entry = na_values->members[k];
        if (entry->form == CLUA_STRINGS ? spells(text, entry->text.data)
                                        : number && number->value == clua_dataset_value(entry, 0).re)
            return true;
    }
    return false;
}

clua_cell_kind clua_cell_read(clua_cell *cell, const clua_spelling *spelling) {
    clua_span text = cell->is_quoted ? clua_span_trim(cell->text) : cell->text;
    clua_number *number = &cell->number;
    if (clua_span_is_empty(text)) return CLUA_CELL_EMPTY;
    bool is_number = (cell->is_scanned || clua_number_parse(text, number)) &&
                     (!spelling->decimal || !number->mark || number->mark == spelling->decimal);
    if (spelling->na_values && is_listed(spelling->na_values, text, is_number ? number : NULL))
        return CLUA_CELL_MISSING;
    return is_number ? CLUA_CELL_NUMBER : is_missing_mark(text) ? CLUA_CELL_MISSING : CLUA_CELL_WORD;
}

int clua_cell_truth(clua_span text) {
    return clua_span_is(text, "true") ? 1 : clua_span_is(text, "false") ? 0 : -1;
}

/* Such errors are in capitals and end with ! or ? in every language, but for "not available". */
bool clua_cell_begins_with_error(const char *text) {
    static const char *const unavailable[] = {"#n/a", "#na", "#n/b", "#n/d", "#nv", NULL};
    if (*text != '#') return false;
    clua_span word = {text, text + 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0")};
    return ((*word.end == '!' || *word.end == '?') && clua_span_length(word) > 3) ||
           clua_span_is_one_of(word, unavailable);
}

bool clua_cell_begins_as_number(clua_span text) {
    while (text.begin < text.end && strchr("-(<>~$", *text.begin)) text.begin++;
    if (clua_span_skip(&text, "\xef\xbc")) return text.begin < text.end && (*text.begin & 0xf0) == 0x90;
    return text.begin < text.end && clua_is_digit(*text.begin);
}

/* The last bytes are those of the no-break and thin spaces and the curly apostrophe. */
bool clua_cell_is_grouped(clua_span text) {
    if (!clua_cell_begins_as_number(text)) return false;
    for (const char *at = text.begin + 1; at < text.end; at++)
        if (!strchr("0123456789.,' \xc2\xa0\xe2\x80\xaf\x89\x99", *at)) return false;
    return true;
}

/* As dates, times and percentages are. */
static bool is_digits_and_marks(clua_span text) {
    const char *at = text.begin;
    while (at < text.end && !clua_is_letter(*at)) at++;
    return at == text.end && clua_cell_begins_as_number(text);
}

/* Apostrophes that it has already are looked past, so that adding one can always be undone. */
static bool needs_guard(clua_span text) {
    while (text.begin < text.end && strchr("' \t\r\n", *text.begin)) text.begin++;
    text = clua_span_trim(text);
    if (clua_span_is_empty(text)) return false;
    return strchr("=+-@", *text.begin) || clua_is_number(text) || is_digits_and_marks(text) ||
           clua_cell_is_grouped(text) || is_missing_mark(text) || clua_cell_truth(text) >= 0 ||
           clua_cell_begins_with_error(text.begin) || clua_span_skip(&text, "##");
}

bool clua_cell_append(clua_dataset *strings, const clua_cell *cell, clua_error *error) {
    clua_span text = cell->text;
    if (*text.begin == '\'' && needs_guard(text)) text.begin++;
    for (const char *quote; cell->is_quoted && (quote = memchr(text.begin, '"', clua_span_length(text)));) {
        clua_text_append(&strings->text, text.begin, (size_t)(quote + 1 - text.begin));
        text.begin = quote + 2;
    }
    return clua_dataset_append(strings, text.begin, clua_span_length(text), error);
}

/* A reader may split by another separator than ours, and two things are special at a file's start. */
static bool needs_quotes(clua_span text) {
    return clua_span_is_empty(text) || strpbrk(text.begin, ",;|\t \"#\r\n") ||
           clua_span_skip(&text, "sep=") || clua_span_skip(&text, "\xef\xbb\xbf");
}

void clua_cell_format(clua_text *line, const char *string, bool always_quoted) {
    clua_span text = {string, string + strlen(string)};
    const char *quote = always_quoted || needs_quotes(text) ? "\"" : "";
    clua_text_add(line, quote);
    if (needs_guard(text)) clua_text_add(line, "'");
    for (const char *inner; (inner = strchr(string, '"')); string = inner + 1) {
        clua_text_append(line, string, (size_t)(inner + 1 - string));
        clua_text_add(line, "\"");
    }
    clua_text_add(line, string);
    clua_text_add(line, quote);
}
