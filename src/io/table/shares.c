/* Each thread takes some lines, on the bet that each is a row. If one is not, or is at fault, a single reader
 * starts again from the top, so errors are always its own. */
#include "io/table/shares.h"

#include "base/parallel.h"

#include <stdlib.h>

enum { LEAST_SHARE = 1 << 20 }; /* bytes */

typedef struct {
    clua_reader reader;
    const char *end;
    size_t first, rows;
    clua_dataset *strings; /* for each column */
    clua_error error;
    bool is_stored;
} share;

/* Returns how many rows they expect. */
static size_t divide(const clua_reader *reader, share *shares, size_t count) {
    clua_cursor cursor = reader->survey.body;
    clua_cursor_find_row(&cursor);
    size_t rows = 0;
    for (share *part = shares; part < shares + count; part++) {
        clua_cursor own = cursor;
        cursor.at += (cursor.end - cursor.at) / (shares + count - part);
        cursor.at += strcspn(cursor.at, "\n"), cursor.at += *cursor.at == '\n';
        *part = (share){*reader, cursor.at, .first = rows};
        part->reader.survey.body = own, own.end = cursor.at;
        rows += part->rows = clua_cursor_count_lines(&own) - (*cursor.at != '\0');
        cursor.line = own.line + part->rows, cursor.has_begun = true;
    }
    return rows;
}

static void *store_share(void *argument) {
    share *self = argument;
    clua_reader *reader = &self->reader;
    const clua_column *columns = reader->columns;
    reader->error = &self->error;
    reader->columns = clua_allocate(reader->count * sizeof *columns, reader->error);
    reader->cells = clua_allocate(reader->survey.width * sizeof *reader->cells, reader->error);
    self->strings = clua_allocate(reader->count * sizeof *self->strings, reader->error);
    if (!reader->columns || !reader->cells || !self->strings) return NULL;
    for (size_t k = 0; k < reader->count; k++) {
        reader->columns[k] = columns[k];
        reader->columns[k].offset += self->first * columns[k].stride;
        if (columns[k].data->form == CLUA_STRINGS) reader->columns[k].data = &self->strings[k];
    }
    self->is_stored =
        clua_reader_store(reader, self->rows) && reader->rows == self->rows && reader->stop == self->end;
    return NULL;
}

/* Whether all were stored, and with one decimal mark. */
static bool agree(const share *shares, size_t count) {
    bool has_point = false, has_comma = false;
    for (const share *part = shares; part < shares + count; part++) {
        if (!part->is_stored) return false;
        has_point |= part->reader.point.line > 0, has_comma |= part->reader.comma.line > 0;
    }
    return !has_point || !has_comma;
}

static bool merge(clua_reader *whole, const share *part) {
    whole->rows = part->first + part->rows;
    whole->mark_is_decimal |= part->reader.mark_is_decimal;
    if (!whole->point.line) whole->point = part->reader.point;
    if (!whole->comma.line) whole->comma = part->reader.comma;
    for (size_t k = 0; k < whole->count; k++) {
        const clua_text *text = &part->strings[k].text;
        whole->columns[k].seen |= part->reader.columns[k].seen;
        if (text->length) clua_text_append(&whole->columns[k].data->text, text->data, text->length);
        if (!clua_text_check(&whole->columns[k].data->text, whole->error)) return false;
    }
    return true;
}

static void release(share *self) {
    for (size_t k = 0; self->strings && k < self->reader.count; k++) clua_dataset_release(&self->strings[k]);
    free(self->strings);
    free(self->reader.cells);
    free(self->reader.columns);
}

bool clua_shares_store(clua_reader *reader, size_t room) {
    share shares[CLUA_MOST_SHARES];
    size_t count =
        clua_parallel_count((size_t)(reader->survey.body.end - reader->survey.body.at) / LEAST_SHARE);
    if (count == 1 || divide(reader, shares, count) > room) return clua_reader_store(reader, SIZE_MAX);
    clua_parallel_run(store_share, shares, count, sizeof *shares);
    bool agreed = agree(shares, count), merged = agreed;
    for (share *part = shares; part < shares + count; part++) {
        merged = merged && merge(reader, part);
        release(part);
    }
    return agreed ? merged : clua_reader_store(reader, SIZE_MAX);
}
