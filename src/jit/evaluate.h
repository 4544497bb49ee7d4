/* Turning pending arrays into memory, and reading them. */
#ifndef CLUA_JIT_EVALUATE_H
#define CLUA_JIT_EVALUATE_H

#include "array/array.h"
#include "base/text.h"

/* Starts the work, if any. Afterwards `array->storage->block` is there to be read. */
bool clua_array_evaluate(const clua_array *array, clua_error *error);

/* The same for several, in one kernel where contexts and shapes agree. */
bool clua_array_evaluate_all(const clua_array *const *arrays, size_t count, clua_error *error);

/* Appends the source of the kernel that would compute the array, or copy it if it is evaluated. */
bool clua_array_explain(const clua_array *array, clua_text *source, clua_error *error);

/* An evaluated, contiguous array of the same values: the view itself (at any offset) if it is one, else a
 * copy. Compare the storages to tell which. */
bool clua_array_contiguous(const clua_array *array, clua_array *result, clua_error *error);

/* Waits, and writes the elements to the host in row-major order. */
bool clua_array_download(const clua_array *array, void *elements, clua_error *error);

#endif
