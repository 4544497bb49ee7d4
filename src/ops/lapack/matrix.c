#include "ops/lapack/matrix.h"

#include <float.h>
#include <math.h>
#include <string.h>

/* The rows that a transposition reads side by side. They fill whole cache lines of the result. */
enum { BAND = 16 };

typedef struct {
    size_t first, end;
} byte_range;

/* Which bytes of a row belong to the part. */
static byte_range range_of(const clua_host_matrix *matrix, clua_matrix_part part, int row) {
    size_t size = clua_dtypes[matrix->dtype].size;
    int first = part == CLUA_UPPER_TRIANGLE ? row : 0;
    int end = part == CLUA_LOWER_TRIANGLE && row < matrix->columns ? row + 1 : matrix->columns;
    return (byte_range){(size_t)(first < end ? first : end) * size, (size_t)end * size};
}

static bool floats_are_finite(const float *values, size_t count) {
    int bad = 0;
    for (size_t k = 0; k < count; k++) bad |= !(fabsf(values[k]) <= FLT_MAX);
    return !bad;
}

static bool doubles_are_finite(const double *values, size_t count) {
    int bad = 0;
    for (size_t k = 0; k < count; k++) bad |= !(fabs(values[k]) <= DBL_MAX);
    return !bad;
}

bool clua_matrix_is_finite(const clua_host_matrix *matrix, clua_matrix_part part) {
    size_t row_bytes = (size_t)matrix->columns * clua_dtypes[matrix->dtype].size;
    bool is_finite = true;
    for (int row = 0; row < matrix->rows && is_finite; row++) {
        byte_range range = range_of(matrix, part, row);
        const void *values = (const char *)matrix->elements + row * row_bytes + range.first;
        is_finite = clua_dtype_is_double(matrix->dtype)
                        ? doubles_are_finite(values, (range.end - range.first) / sizeof(double))
                        : floats_are_finite(values, (range.end - range.first) / sizeof(float));
    }
    return is_finite;
}

typedef struct {
    char *to;
    const char *from;
    size_t rows, columns;          /* of the source */
    size_t to_stride, from_stride; /* between rows, in elements */
} transposition;

static inline void transpose_items(transposition job, size_t size) {
    for (size_t first = 0; first < job.rows; first += BAND) {
        size_t end = first + BAND < job.rows ? first + BAND : job.rows;
        for (size_t column = 0; column < job.columns; column++)
            for (size_t row = first; row < end; row++)
                memcpy(job.to + (column * job.to_stride + row) * size,
                       job.from + (row * job.from_stride + column) * size, size);
    }
}

/* With a constant size each copy is one move. */
static void transpose(transposition job, clua_dtype dtype) {
    switch (clua_dtypes[dtype].size) {
    case 4: transpose_items(job, 4); break;
    case 8: transpose_items(job, 8); break;
    default: transpose_items(job, 16);
    }
}

void clua_matrix_to_columns(const clua_host_matrix *matrix, void *columns, int leading) {
    size_t height = (size_t)matrix->rows, width = (size_t)matrix->columns;
    transpose((transposition){columns, matrix->elements, height, width, leading, width}, matrix->dtype);
}

void clua_matrix_from_columns(const clua_host_matrix *matrix, const void *columns, int leading) {
    size_t height = (size_t)matrix->rows, width = (size_t)matrix->columns;
    transpose((transposition){matrix->elements, columns, width, height, width, leading}, matrix->dtype);
}

void clua_matrix_keep(const clua_host_matrix *matrix, clua_matrix_part triangle) {
    size_t row_bytes = (size_t)matrix->columns * clua_dtypes[matrix->dtype].size;
    for (int row = 0; row < matrix->rows; row++) {
        byte_range kept = range_of(matrix, triangle, row);
        char *start = (char *)matrix->elements + row * row_bytes;
        memset(start, 0, kept.first);
        memset(start + kept.end, 0, row_bytes - kept.end);
    }
}
