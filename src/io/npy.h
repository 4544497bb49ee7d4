/* NumPy's .npy: a Python dictionary that describes one array, then its elements. */
#ifndef CLUA_IO_NPY_H
#define CLUA_IO_NPY_H

#include "io/output.h"

#define CLUA_NPY_MAGIC "\x93NUMPY"

/* Numbers, from versions 1 to 3, in either byte order and layout. */
bool clua_npy_read(clua_input *input, clua_dataset *data, clua_error *error);

/* The same in an archive, where it may be strings too. */
bool clua_npy_read_member(clua_input *input, clua_dataset *data, clua_error *error);

bool clua_npy_write(FILE *file, clua_dataset *data, clua_error *error);

/* A file as its prefix, which the dataset's `elements` follow. */
typedef struct {
    char prefix[320];
    size_t prefix_size, elements_size;
} clua_npy_parts;

/* Gives strings the `elements` that NumPy has for them. */
bool clua_npy_prepare(clua_dataset *data, clua_npy_parts *parts, clua_error *error);

#endif
