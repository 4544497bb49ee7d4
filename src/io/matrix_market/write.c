#include "io/matrix_market.h"

#include "io/number.h"

#include <inttypes.h>

/* Readers take every float for a double, so a narrower one needs all of a double's digits to stay equal. */
static bool widen(clua_dataset *values, clua_error *error) {
    return values->dtype == CLUA_UINT64 ||
           clua_dataset_convert(values,
                                clua_dtype_is_integer(values->dtype)
                                    ? CLUA_INT64
                                    : clua_scalar_dtype(clua_dtypes[values->dtype].kind, true),
                                error);
}

static bool write_banner(FILE *file, const char *format, clua_dtype dtype, const char *sizes,
                         clua_error *error) {
    static const char *const fields[CLUA_KINDS] = {NULL, "unsigned-integer", "integer", "real", "complex"};
    char text[160];
    int length = snprintf(text, sizeof text, "%%%%MatrixMarket matrix %s %s general\n%s\n", format,
                          fields[clua_dtypes[dtype].kind], sizes);
    return clua_output_write(file, text, (size_t)length, error);
}

/* Ends the line. */
static bool write_value(FILE *file, const clua_dataset *values, size_t position, clua_error *error) {
    char text[2 * CLUA_NUMBER_SIZE + 2];
    const double *parts = clua_dataset_element(values, position);
    size_t length = clua_number_format(clua_dtype_real(values->dtype), parts, text);
    if (values->dtype == CLUA_COMPLEX128) {
        text[length++] = ' ';
        length += clua_number_format(CLUA_FLOAT64, parts + 1, text + length);
    }
    text[length++] = '\n';
    return clua_output_write(file, text, length, error);
}

static bool write_dense(FILE *file, clua_dataset *data, clua_error *error) {
    if (data->shape.ndim != 2)
        return clua_fail(error, "a matrix has 2 axes, got shape %s", clua_shape_format(&data->shape).text);
    size_t rows = (size_t)data->shape.lengths[0], columns = (size_t)data->shape.lengths[1];
    char sizes[64];
    snprintf(sizes, sizeof sizes, "%zu %zu", rows, columns);
    if (!widen(data, error) || !write_banner(file, "array", data->dtype, sizes, error)) return false;
    for (size_t k = 0; k < rows * columns; k++)
        if (!write_value(file, data, k % rows * columns + k / rows, error)) return false;
    return true;
}

static bool write_sparse(FILE *file, clua_dataset *data, clua_error *error) {
    clua_dataset *values = (clua_dataset *)clua_dataset_find(data, "data");
    const clua_dataset *starts = clua_dataset_find(data, "row_starts"),
                       *columns = clua_dataset_find(data, "columns");
    size_t rows = clua_dataset_count(starts) - 1, count = clua_dataset_count(values), row = 0;
    char text[64];
    snprintf(text, sizeof text, "%zu %" PRId64 " %zu", rows, clua_dataset_integer(data->header, "columns", 0),
             count);
    if (!widen(values, error) || !write_banner(file, "coordinate", values->dtype, text, error)) return false;
    for (size_t k = 0; k < count; k++) {
        while (row < rows && clua_dataset_value(starts, row).integer <= (int64_t)k + 1) row++;
        int length =
            snprintf(text, sizeof text, "%zu %" PRId64 " ", row, clua_dataset_value(columns, k).integer);
        if (!clua_output_write(file, text, (size_t)length, error) || !write_value(file, values, k, error))
            return false;
    }
    return true;
}

bool clua_matrix_market_write(FILE *file, clua_dataset *data, clua_error *error) {
    return data->form == CLUA_GROUP ? write_sparse(file, data, error) : write_dense(file, data, error);
}
