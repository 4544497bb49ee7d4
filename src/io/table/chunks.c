/* Each thread takes some lines, on the bet that each is a row. If one is not, or is at fault, a single reader
 * starts again from the top, so errors are always its own. */
#include "io/table/chunks.h"

#include <stdlib.h>

enum { LEAST_CHUNK = 1 << 20 }; /* bytes */

typedef struct {
    clua_reader reader;
    const char *end;
    size_t first, rows;
    clua_dataset *strings; /* for each column */
    clua_error error;
    bool is_stored;
} worker;

static void *count_rows(void *argument) {
    clua_chunk *self = argument;
    self->rows = clua_cursor_count_lines(&self->lines) - (*self->lines.end != '\0');
    return NULL;
}

clua_chunks clua_chunks_divide(const clua_dialect *dialect) {
    clua_cursor rest = dialect->body;
    clua_cursor_find_row(&rest);
    size_t size = (size_t)(rest.end - rest.at), most = (size + 1) / dialect->width + 1;
    clua_chunks self = {.count = clua_parallel_count(size / LEAST_CHUNK)};
    for (size_t k = 0; k < self.count; k++, rest.has_begun = true) {
        self.parts[k].lines = rest;
        rest.at += (size_t)(rest.end - rest.at) / (self.count - k);
        rest.at += strcspn(rest.at, "\n"), rest.at += *rest.at == '\n';
        self.parts[k].lines.end = rest.at;
    }
    clua_parallel_run(count_rows, self.parts, self.count, sizeof *self.parts);
    for (size_t k = 0; k < self.count; k++) {
        self.parts[k].lines.line += self.room;
        self.room += self.parts[k].rows;
    }
    if (self.room > most) self.room = most, self.count = 1;
    return self;
}

static void *work(void *argument) {
    worker *self = argument;
    clua_reader *reader = &self->reader;
    const clua_column *columns = reader->columns;
    reader->error = &self->error;
    reader->columns = clua_allocate(reader->count * sizeof *columns, reader->error);
    reader->cells = clua_allocate(reader->dialect.width * sizeof *reader->cells, reader->error);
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
static bool agree(const worker *workers, size_t count) {
    bool has_point = false, has_comma = false;
    for (const worker *part = workers; part < workers + count; part++) {
        if (!part->is_stored) return false;
        has_point |= part->reader.point.line > 0, has_comma |= part->reader.comma.line > 0;
    }
    return !has_point || !has_comma;
}

static bool merge(clua_reader *whole, const worker *part) {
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

static void release(worker *self) {
    for (size_t k = 0; self->strings && k < self->reader.count; k++) clua_dataset_release(&self->strings[k]);
    free(self->strings);
    free(self->reader.cells);
    free(self->reader.columns);
}

bool clua_chunks_store(const clua_chunks *self, clua_reader *reader) {
    worker workers[CLUA_MOST_SHARES];
    size_t count = self->count;
    if (count == 1) return clua_reader_store(reader, SIZE_MAX);
    for (size_t k = 0, first = 0; k < count; first += self->parts[k++].rows) {
        workers[k] = (worker){*reader, self->parts[k].lines.end, first, .rows = self->parts[k].rows};
        workers[k].reader.dialect.body = self->parts[k].lines;
        workers[k].reader.dialect.body.end = reader->dialect.body.end;
    }
    clua_parallel_run(work, workers, count, sizeof *workers);
    bool agreed = agree(workers, count), merged = agreed;
    for (worker *part = workers; part < workers + count; part++) {
        merged = merged && merge(reader, part);
        release(part);
    }
    return agreed ? merged : clua_reader_store(reader, SIZE_MAX);
}
