/* Storing a long table on several threads. */
#ifndef CLUA_IO_TABLE_CHUNKS_H
#define CLUA_IO_TABLE_CHUNKS_H

#include "base/parallel.h"
#include "io/table/reader.h"

typedef struct {
    clua_cursor lines; /* its `end` is the chunk's */
    size_t rows;       /* if each line is one */
} clua_chunk;

typedef struct {
    clua_chunk parts[CLUA_MOST_SHARES];
    size_t count;
    size_t room; /* the most rows that the text could hold */
} clua_chunks;

clua_chunks clua_chunks_divide(const clua_dialect *dialect);

/* As clua_reader_store for all rows. The data has the chunks' `room`. */
bool clua_chunks_store(const clua_chunks *self, clua_reader *reader);

#endif
