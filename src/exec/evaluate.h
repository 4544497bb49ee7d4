/* Turning pending arrays into memory, and reading them. */
#ifndef CLUA_EXEC_EVALUATE_H
#define CLUA_EXEC_EVALUATE_H

#include "base/text.h"
#include "graph/array.h"

/* Starts the work, if any. Afterwards `array->storage->block` is there to be read. */
bool clua_array_evaluate(const clua_array *array, clua_error *error);

/* The same for several, which are planned together where their contexts agree. */
bool clua_array_evaluate_all(const clua_array *const *arrays, size_t count, clua_error *error);

/* Appends a line for each launch that this would take, or with `as_source` their kernels. The source of an
 * array that is in memory is that of a copy. */
bool clua_array_describe_all(const clua_array *const *arrays, size_t count, bool as_source, clua_text *text,
                             clua_error *error);

/* An evaluated, contiguous array of the same values: the view itself (at any offset) or a copy, which is all
 * that is computed for a small part of a large pending array. Compare the storages to tell which. */
bool clua_array_contiguous(const clua_array *array, clua_array *result, clua_error *error);

/* Waits, and writes the elements to the host in row-major order. */
bool clua_array_download(const clua_array *array, void *elements, clua_error *error);

#endif
