/* NumPy's .npz: a zip archive of .npy files, through libzip. */
#ifndef CLUA_IO_NPZ_H
#define CLUA_IO_NPZ_H

#include "io/output.h"

typedef struct clua_npz clua_npz;

/* Checks what the directory promises against the file and the limit. The input must outlive the result. */
clua_npz *clua_npz_open(clua_input *input, clua_error *error);

/* NULL is ignored. */
void clua_npz_close(clua_npz *archive);

size_t clua_npz_count(const clua_npz *archive);

/* The name of an entry's array, borrowed and `length` bytes long; NULL for an entry to pass over. */
const char *clua_npz_name(const clua_npz *archive, size_t entry, size_t *length);

/* Releases the dataset first. */
bool clua_npz_read(clua_npz *archive, size_t entry, clua_dataset *data, clua_error *error);

/* Each dataset's `header` is its file's name in the archive. */
typedef struct {
    clua_dataset *datasets;
    size_t count;
} clua_npz_members;

/* Stores them without compression, in ZIP64 where their size needs it. */
bool clua_npz_write(FILE *file, const clua_npz_members *members, clua_error *error);

#endif
