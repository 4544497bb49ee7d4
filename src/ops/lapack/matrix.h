/* One row-major matrix in host memory, and its column-major copy for LAPACK to work in. */
#ifndef CLUA_OPS_LAPACK_MATRIX_H
#define CLUA_OPS_LAPACK_MATRIX_H

#include "graph/dtype.h"

typedef struct {
    clua_dtype dtype;
    int rows, columns; /* a vector is one column */
    void *elements;
    void *copy; /* room for as many, if the routine asks for it */
} clua_host_matrix;

typedef enum { CLUA_WHOLE_MATRIX, CLUA_LOWER_TRIANGLE, CLUA_UPPER_TRIANGLE } clua_matrix_part;

static inline size_t clua_matrix_bytes(const clua_host_matrix *matrix) {
    return (size_t)matrix->rows * (size_t)matrix->columns * clua_dtypes[matrix->dtype].size;
}

bool clua_matrix_is_finite(const clua_host_matrix *matrix, clua_matrix_part part);

/* Copies the elements to, or from, columns that begin `leading` elements apart. */
void clua_matrix_to_columns(const clua_host_matrix *matrix, void *columns, int leading);
void clua_matrix_from_columns(const clua_host_matrix *matrix, const void *columns, int leading);

/* Zeroes all but that triangle. */
void clua_matrix_keep(const clua_host_matrix *matrix, clua_matrix_part triangle);

#endif
