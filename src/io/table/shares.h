/* Storing a long table on several threads. */
#ifndef CLUA_IO_TABLE_SHARES_H
#define CLUA_IO_TABLE_SHARES_H

#include "io/table/reader.h"

/* As clua_reader_store for all rows. The data has room for `room` of them. */
bool clua_shares_store(clua_reader *reader, size_t room);

#endif
