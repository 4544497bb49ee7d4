/* Text in the encodings that editors and spreadsheets save. */
#ifndef CLUA_IO_TABLE_ENCODING_H
#define CLUA_IO_TABLE_ENCODING_H

#include "base/text.h"
#include "io/span.h"

/* Turns UTF-16 into UTF-8, and finds the content after any byte-order mark. A NUL follows it, and there is
 * none in it. */
bool clua_encoding_decode(clua_text *text, clua_span *content, clua_error *error);

/* Appends the span as UTF-8, taking any byte that is not UTF-8 already as Latin-1. */
void clua_encoding_append(clua_text *text, clua_span span);

#endif
