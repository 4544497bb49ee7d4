/* Reading arrays, and the work that is pending behind them. */
#ifndef CLUA_EXEC_READ_H
#define CLUA_EXEC_READ_H

#include "base/text.h"
#include "graph/array.h"

/* An evaluated, contiguous array of the same values: the view itself (at any offset) or a copy, which is all
 * that is computed for a small part of a large pending array. Compare the storages to tell which. */
bool clua_array_contiguous(const clua_array *array, clua_array *result, clua_error *error);

/* Waits, and writes the elements to the host in row-major order. */
bool clua_array_download(const clua_array *array, void *elements, clua_error *error);

/* Appends a line for each launch that evaluating the arrays would take, or with `as_source` their kernels.
 * The source of an array that is in memory is that of a copy. */
bool clua_array_describe_all(const clua_array *const *arrays, size_t count, bool as_source, clua_text *text,
                             clua_error *error);

#endif
