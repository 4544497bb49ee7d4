/* Storing a long table on several threads. */
#ifndef CLUA_IO_TABLE_SHARES_H
#define CLUA_IO_TABLE_SHARES_H

#include "base/parallel.h"
#include "io/table/reader.h"

typedef struct {
    clua_cursor lines; /* its `end` is the share's */
    size_t rows;       /* if each line is one */
} clua_share;

typedef struct {
    clua_share parts[CLUA_MOST_SHARES];
    size_t count;
    size_t room; /* the most rows that the text could hold */
} clua_shares;

clua_shares clua_shares_divide(const clua_survey *survey);

/* As clua_reader_store for all rows. The data has the shares' `room`. */
bool clua_shares_store(const clua_shares *self, clua_reader *reader);

#endif
