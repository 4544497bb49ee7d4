/* Recognising digits that are grouped by thousands, which are refused rather than read. */
#ifndef CLUA_IO_TABLE_THOUSANDS_H
#define CLUA_IO_TABLE_THOUSANDS_H

#include "io/span.h"

/* Digits and marks alone, with a run of exactly three: 1,234.5 or 1 234. */
bool clua_thousands_in_cell(clua_span cell);

/* The first two runs of digits that could be one number with a blank in it, as in 12 500; or an empty span.
 */
clua_span clua_thousands_find(clua_span line);

#endif
