#include "io/table.h"

#include "io/table/names.h"
#include "io/table/number.h"

static bool check_table(const clua_dataset *data, size_t columns, clua_error *error) {
    if (data->shape.ndim < 1 || data->shape.ndim > 2)
        return clua_fail(error, "a table has 1 or 2 axes, got shape %s",
                         clua_shape_format(&data->shape).text);
    if (clua_dtypes[data->dtype].kind == CLUA_KIND_COMPLEX)
        return clua_fail(error, "a table cannot hold %s: save real and imag as columns, or use .npy",
                         clua_dtypes[data->dtype].name);
    size_t names = data->header ? clua_dataset_count(data->header) : 0;
    return names == 0 || names == columns ||
           clua_fail(error, "header has %zu names, but the table has %zu columns", names, columns);
}

/* Between spaces the names are a comment, which is what NumPy and gnuplot expect there. */
static bool write_names(FILE *file, const clua_text *names, char separator, clua_error *error) {
    /* A lone name that is blank would read as a row. */
    if (names->length == 0 || names->length == strspn(names->data, " \t") + 1) return true;
    clua_text line = {0};
    if (separator == ' ') clua_text_add(&line, "# ");
    clua_names_format(&line, names, separator);
    clua_text_add(&line, "\n");
    bool written = clua_text_check(&line, error) && clua_output_write(file, line.data, line.length, error);
    clua_text_free(&line);
    return written;
}

static bool write_table(FILE *file, const clua_dataset *data, char separator, clua_error *error) {
    size_t columns = data->shape.ndim == 2 ? (size_t)data->shape.lengths[1] : 1;
    if (!check_table(data, columns, error)) return false;
    if (data->header && !write_names(file, &data->header->text, separator, error)) return false;
    for (size_t k = 0, count = clua_dataset_count(data); k < count; k++) {
        char text[CLUA_NUMBER_SIZE];
        size_t length = clua_number_format(data->dtype, clua_dataset_element(data, k), text);
        text[length++] = (k + 1) % columns ? separator : '\n';
        if (!clua_output_write(file, text, length, error)) return false;
    }
    return true;
}

bool clua_table_write_csv(FILE *file, clua_dataset *data, clua_error *error) {
    return write_table(file, data, ',', error);
}

bool clua_table_write_tsv(FILE *file, clua_dataset *data, clua_error *error) {
    return write_table(file, data, '\t', error);
}

bool clua_table_write_txt(FILE *file, clua_dataset *data, clua_error *error) {
    return write_table(file, data, ' ', error);
}
