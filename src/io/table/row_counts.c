#include "io/table/row_counts.h"

/* A spreadsheet's error or overflow, digits in groups, or what Windows prints for NaN and infinity. */
static bool is_broken(clua_span word) {
    if (clua_cell_begins_with_error(word.begin) || clua_cell_is_grouped(word)) return true;
    clua_span_skip(&word, "-");
    return clua_span_skip(&word, "##") || clua_span_skip(&word, "nan(") || clua_span_skip(&word, "1.#");
}

static void count_word(clua_row_counts *self, clua_span word) {
    bool broken = is_broken(word);
    self->words++;
    self->broken += broken;
    self->number_like += broken || clua_cell_begins_as_number(word);
    self->has_brackets |= *word.begin == '(' || *word.begin == '[';
    if (clua_span_length(word) > self->longest) self->longest = clua_span_length(word);
}

clua_row_counts clua_row_count(clua_cursor *cursor, const clua_spelling *spelling) {
    clua_row_counts self = {0};
    for (bool has_more = true; has_more;) {
        clua_cell cell;
        has_more = clua_cursor_take(cursor, &cell);
        clua_cell_kind kind = clua_cell_read(&cell, spelling);
        self.cells++;
        self.has_quotes |= cell.is_quoted;
        if (kind == CLUA_CELL_EMPTY) continue;
        self.cuts_quotes |= !cell.is_quoted && *cell.text.begin == '"';
        if (self.filled++ == 0)
            self.first_filled = self.cells, self.begins_with_value = kind != CLUA_CELL_WORD;
        self.last_filled = self.cells;
        self.numbers += kind == CLUA_CELL_NUMBER;
        if (kind == CLUA_CELL_WORD) count_word(&self, clua_span_trim(cell.text));
    }
    return self;
}
