#include "io/npy_text.h"

#include <iconv.h>
#include <stdlib.h>
#include <string.h>

static bool open_converter(const char *to, const char *from, iconv_t *converter, clua_error *error) {
    *converter = iconv_open(to, from);
    return (intptr_t)*converter != -1 || clua_fail_system(error, "cannot convert text");
}

/* Returns how many bytes it wrote, or SIZE_MAX if the text is not valid. */
static size_t convert(iconv_t converter, const char *from, size_t size, char *to, size_t room) {
    char *source = (char *)from, *end = to;
    return iconv(converter, &source, &size, &end, &room) == SIZE_MAX ? SIZE_MAX : (size_t)(end - to);
}

/* Where the file has the string that is at `position` in row-major order. */
static size_t stored_position(const clua_dataset *data, size_t position) {
    if (!data->column_major) return position;
    size_t stored = 0;
    for (int axis = data->shape.ndim; axis--;) {
        size_t length = (size_t)data->shape.lengths[axis];
        stored = stored * length + position % length;
        position /= length;
    }
    return stored;
}

/* UTF-8 is never longer than UTF-32, so a string fits the room of its cell. */
static bool add_string(iconv_t converter, clua_npy_cell cell, const char *bytes, clua_dataset *data,
                       clua_error *error) {
    size_t size = clua_npy_cell_size(cell), length = size;
    clua_text_reserve(&data->text, size + 1);
    if (!clua_text_check(&data->text, error)) return false;
    char *string = data->text.data + data->text.length;
    if (cell.letter == 'S')
        memcpy(string, bytes, size);
    else if ((length = convert(converter, bytes, size, string, size)) == SIZE_MAX)
        return clua_fail(error, "its text is not valid UTF-32");
    while (length && !string[length - 1]) length--;
    if (data->shape.ndim && memchr(string, 0, length))
        return clua_fail(error, "a string in its list holds a zero byte");
    string[length] = '\0';
    clua_text_extend(&data->text, length + 1);
    return true;
}

bool clua_npy_text_read(clua_input *input, clua_npy_cell cell, clua_dataset *data, clua_error *error) {
    if (!clua_shape_check(&data->shape, error)) return false;
    size_t count = clua_dataset_count(data), size = clua_npy_cell_size(cell), total;
    if (__builtin_mul_overflow(count, size, &total)) total = SIZE_MAX;
    iconv_t converter;
    if (!open_converter("UTF-8", cell.big_endian ? "UTF-32BE" : "UTF-32LE", &converter, error)) return false;
    clua_text cells = {0};
    bool read = clua_input_read_text(input, &cells, total, "the text", error) &&
                clua_input_reserve(input, count, size + CLUA_STRING_OVERHEAD, error);
    for (size_t k = 0; read && k < count; k++)
        read = add_string(converter, cell, cells.data + stored_position(data, k) * size, data, error);
    data->form = CLUA_STRINGS;
    data->column_major = false;
    clua_text_free(&cells);
    iconv_close(converter);
    return read;
}

static size_t length_at(const clua_dataset *data, const char *string) {
    return data->shape.ndim ? strlen(string) : data->text.length - 1;
}

/* In bytes, or in characters of UTF-8. NumPy has no cell of width 0. */
static size_t longest(const clua_dataset *data, bool in_characters) {
    size_t most = 1;
    const char *string = data->text.data;
    for (size_t k = 0, count = clua_dataset_count(data); k < count; k++, string++) {
        size_t width = 0;
        for (size_t left = length_at(data, string); left--; string++)
            width += !in_characters || (*string & 0xc0) != 0x80;
        if (width > most) most = width;
    }
    return most;
}

/* False with `elements` set if a string is not UTF-8. */
static bool pack_as(iconv_t converter, char letter, clua_dataset *data, clua_npy_cell *cell,
                    clua_error *error) {
    *cell = (clua_npy_cell){letter, longest(data, letter == 'U'), false};
    size_t count = clua_dataset_count(data), size = clua_npy_cell_size(*cell);
    free(data->elements);
    if (!(data->elements = clua_allocate(count * size, error))) return false;
    const char *string = data->text.data;
    for (size_t k = 0; k < count; k++) {
        size_t length = length_at(data, string);
        char *bytes = (char *)data->elements + k * size;
        if (letter == 'S')
            memcpy(bytes, string, length);
        else if (convert(converter, string, length, bytes, size) == SIZE_MAX)
            return false;
        string += length + 1;
    }
    return true;
}

bool clua_npy_text_pack(clua_dataset *data, clua_npy_cell *cell, clua_error *error) {
    iconv_t converter;
    if (!open_converter("UTF-32LE", "UTF-8", &converter, error)) return false;
    bool packed = pack_as(converter, 'U', data, cell, error) ||
                  (data->elements && pack_as(converter, 'S', data, cell, error));
    iconv_close(converter);
    return packed;
}
