/* NumPy's text: cells of one width, padded with zeros, of bytes (its letter S) or of UTF-32 (U). */
#ifndef CLUA_IO_NPY_TEXT_H
#define CLUA_IO_NPY_TEXT_H

#include "io/input.h"

typedef struct {
    char letter;
    size_t width; /* in characters */
    bool big_endian;
} clua_npy_cell;

static inline size_t clua_npy_cell_size(clua_npy_cell cell) {
    return cell.letter == 'U' ? 4 * cell.width : cell.width;
}

/* Reads as many cells as the dataset's shape calls for, in its layout, and makes it strings. */
bool clua_npy_text_read(clua_input *input, clua_npy_cell cell, clua_dataset *data, clua_error *error);

/* Fills the `elements` of strings with cells: of UTF-32, unless one of them is not UTF-8. */
bool clua_npy_text_pack(clua_dataset *data, clua_npy_cell *cell, clua_error *error);

#endif
