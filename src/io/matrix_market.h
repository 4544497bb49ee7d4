/* Matrix Market's text. A dense matrix is numbers of two axes. A sparse one is a group with the entries'
 * `data` and `columns`, which count from 1, and a header that has the numbers of `rows` and `columns`. */
#ifndef CLUA_IO_MATRIX_MARKET_H
#define CLUA_IO_MATRIX_MARKET_H

#include "io/output.h"

bool clua_matrix_market_recognize(const unsigned char *start, size_t size);

/* The group has the entries' `rows` too. Symmetric matrices are filled in. */
bool clua_matrix_market_read(clua_input *input, clua_dataset *data, clua_error *error);

/* The group has `row_starts` instead, from 1. Values are widened in the dataset. */
bool clua_matrix_market_write(FILE *file, clua_dataset *data, clua_error *error);

#endif
