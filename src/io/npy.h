/* NumPy's .npy: a Python dictionary that describes one array, then its elements. */
#ifndef CLUA_IO_NPY_H
#define CLUA_IO_NPY_H

#include "io/output.h"

#define CLUA_NPY_MAGIC "\x93NUMPY"

/* Versions 1 to 3, in either byte order and layout. */
bool clua_npy_read(clua_input *input, clua_dataset *data, clua_error *error);

bool clua_npy_write(FILE *file, clua_dataset *data, clua_error *error);

/* All that comes before the elements. */
typedef struct {
    char bytes[320];
    size_t size;
} clua_npy_prefix;
clua_npy_prefix clua_npy_describe(const clua_dataset *data);

#endif
