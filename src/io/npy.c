#include "io/npy.h"

#include "io/npy_text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MAGIC_SIZE = sizeof CLUA_NPY_MAGIC - 1, HEADER_LIMIT = 1 << 20, ALIGNMENT = 64 };

/* NumPy's letter for each clua_kind. */
static const char kind_letters[] = "buifc";

typedef struct {
    const char *at;
    clua_dataset *data;
    bool big_endian, takes_text;
    clua_npy_cell cell; /* its letter is 0 for numbers */
    clua_error *error;
} parser;

static bool malformed(parser *self, const char *wanted) {
    return clua_fail(self->error, "the .npy header is damaged: expected %s", wanted);
}

static bool accept(parser *self, const char *token) {
    self->at += strspn(self->at, " \t\r\n");
    if (strncmp(self->at, token, strlen(token)) != 0) return false;
    self->at += strlen(token);
    return true;
}

static bool parse_string(parser *self, char text[static 32]) {
    const char *quote = accept(self, "'") ? "'" : accept(self, "\"") ? "\"" : NULL;
    size_t length = 0;
    for (; quote && length < 31 && *self->at >= ' ' && *self->at <= '~' && *self->at != *quote; length++)
        text[length] = *self->at++;
    text[length] = '\0';
    return (quote && accept(self, quote)) || malformed(self, "a short string");
}

/* `code` is a letter and a size, such as "f4". */
static clua_dtype find_dtype(const char *code) {
    for (clua_dtype dtype = 0; dtype < CLUA_DTYPES; dtype++) {
        char known[24];
        snprintf(known, sizeof known, "%c%zu", kind_letters[clua_dtypes[dtype].kind],
                 clua_dtypes[dtype].size);
        if (strcmp(code, known) == 0) return dtype;
    }
    return strcmp(code, "?") == 0 ? CLUA_BOOL : CLUA_DTYPES;
}

/* `code` is a letter and a width, such as "U12". */
static bool parse_cell(parser *self, const char *code) {
    if (!self->takes_text || (*code != 'S' && *code != 'U')) return false;
    size_t digits = strspn(code + 1, "0123456789");
    if (digits == 0 || digits > 10 || code[1] == '0' || code[1 + digits]) return false;
    self->cell = (clua_npy_cell){*code, strtoul(code + 1, NULL, 10), self->big_endian};
    return true;
}

static bool parse_dtype(parser *self) {
    char text[32];
    if (accept(self, "["))
        return clua_fail(self->error, "it holds records: save each field as its own array");
    if (!parse_string(self, text)) return false;
    const char *code = text + (*text && strchr("<>|=", *text));
    if (*code == 'O') return clua_fail(self->error, "it holds Python objects, which are never unpickled");
    self->big_endian = *text == '>';
    if (parse_cell(self, code)) return true;
    clua_dtype dtype = find_dtype(code);
    if (dtype == CLUA_DTYPES)
        return clua_fail(self->error, "NumPy's dtype '%s' has no counterpart here", text);
    self->data->dtype = dtype;
    return true;
}

static bool parse_order(parser *self) {
    self->data->column_major = accept(self, "True");
    return self->data->column_major || accept(self, "False") || malformed(self, "True or False");
}

static bool parse_length(parser *self, int64_t *length) {
    size_t digits = strspn(self->at, "0123456789");
    if (digits == 0 || digits > 18) return malformed(self, "a length of 1 to 18 digits");
    for (*length = 0; digits--;) *length = *length * 10 + (*self->at++ - '0');
    accept(self, "L"); /* as Python 2 wrote them */
    return true;
}

static bool parse_shape(parser *self) {
    clua_shape *shape = &self->data->shape;
    if (!accept(self, "(")) return malformed(self, "a shape");
    for (shape->ndim = 0; !accept(self, ")");) {
        if (shape->ndim == CLUA_MAX_AXES) return clua_fail(self->error, CLUA_TOO_MANY_AXES);
        if (!parse_length(self, &shape->lengths[shape->ndim++])) return false;
        if (!accept(self, ",")) return accept(self, ")") || malformed(self, "',' or ')'");
    }
    return true;
}

static const struct {
    const char *key;
    bool (*parse)(parser *self);
} entries[] = {{"descr", parse_dtype}, {"fortran_order", parse_order}, {"shape", parse_shape}};

static bool parse_entry(parser *self, unsigned *seen) {
    char key[32];
    if (!parse_string(self, key)) return false;
    for (size_t k = 0; k < CLUA_COUNT(entries); k++) {
        if (strcmp(key, entries[k].key) != 0) continue;
        *seen |= 1u << k;
        return accept(self, ":") ? entries[k].parse(self) : malformed(self, "':'");
    }
    return clua_fail(self->error, "the .npy header has the unknown key '%s'", key);
}

static bool parse_dictionary(parser *self) {
    unsigned seen = 0;
    if (!accept(self, "{")) return malformed(self, "'{'");
    for (bool more = true; !accept(self, "}"); more = accept(self, ",")) {
        if (!more) return malformed(self, "',' or '}'");
        if (!parse_entry(self, &seen)) return false;
    }
    return seen == (1u << CLUA_COUNT(entries)) - 1 || malformed(self, "descr, fortran_order and shape");
}

static bool read_dictionary(clua_input *input, clua_text *text, clua_error *error) {
    unsigned char start[MAGIC_SIZE + 2];
    if (!clua_input_read(input, start, sizeof start, "the header", error)) return false;
    if (memcmp(start, CLUA_NPY_MAGIC, MAGIC_SIZE) != 0) return clua_fail(error, "it is not a .npy file");
    int major = start[MAGIC_SIZE], minor = start[MAGIC_SIZE + 1];
    if (major < 1 || major > 3 || minor != 0)
        return clua_fail(error, ".npy version %d.%d is unknown: 1.0 to 3.0 can be read", major, minor);
    uint32_t size = 0;
    if (!clua_input_read(input, &size, major == 1 ? 2 : 4, "the header", error)) return false;
    if (size > HEADER_LIMIT)
        return clua_fail(error, "the header takes %" PRIu32 " bytes, and the limit is %d", size,
                         HEADER_LIMIT);
    return clua_input_read_text(input, text, size, "the header", error);
}

static bool read_array(clua_input *input, bool takes_text, clua_dataset *data, clua_error *error) {
    clua_text text = {0};
    bool described = read_dictionary(input, &text, error);
    parser self = {.at = text.data, .data = data, .takes_text = takes_text, .error = error};
    described = described && parse_dictionary(&self);
    clua_text_free(&text);
    if (described && self.cell.letter) return clua_npy_text_read(input, self.cell, data, error);
    if (!described || !clua_input_read_elements(input, data, self.big_endian, error)) return false;
    clua_dataset_normalize_bools(data);
    return true;
}

bool clua_npy_read(clua_input *input, clua_dataset *data, clua_error *error) {
    return read_array(input, false, data, error);
}

bool clua_npy_read_member(clua_input *input, clua_dataset *data, clua_error *error) {
    return read_array(input, true, data, error);
}

/* NumPy's name for the dtype is `letter` and `width`, and an element takes `size` bytes. */
static clua_npy_parts describe(const clua_dataset *data, char letter, size_t width, size_t size) {
    enum { START = MAGIC_SIZE + 4 };
    clua_shape_text shape = clua_shape_format(&data->shape);
    if (data->shape.ndim == 1) strcpy(strchr(shape.text, ')'), ",)");

    clua_npy_parts parts = {CLUA_NPY_MAGIC "\1\0", .elements_size = clua_dataset_count(data) * size};
    size_t end = START + (size_t)snprintf(parts.prefix + START, sizeof parts.prefix - START,
                                          "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
                                          size == 1 || letter == 'S' ? '|' : '<', letter, width, shape.text);
    parts.prefix_size = (end / ALIGNMENT + 1) * ALIGNMENT;
    memset(parts.prefix + end, ' ', parts.prefix_size - end);
    parts.prefix[parts.prefix_size - 1] = '\n';
    uint16_t length = (uint16_t)(parts.prefix_size - START);
    memcpy(parts.prefix + START - sizeof length, &length, sizeof length);
    return parts;
}

bool clua_npy_prepare(clua_dataset *data, clua_npy_parts *parts, clua_error *error) {
    if (data->form == CLUA_NUMBERS) {
        const clua_dtype_info *type = &clua_dtypes[data->dtype];
        *parts = describe(data, kind_letters[type->kind], type->size, type->size);
        return true;
    }
    clua_npy_cell cell;
    if (!clua_npy_text_pack(data, &cell, error)) return false;
    *parts = describe(data, cell.letter, cell.width, clua_npy_cell_size(cell));
    return true;
}

bool clua_npy_write(FILE *file, clua_dataset *data, clua_error *error) {
    clua_npy_parts parts;
    return clua_npy_prepare(data, &parts, error) &&
           clua_output_write(file, parts.prefix, parts.prefix_size, error) &&
           clua_output_write(file, data->elements, parts.elements_size, error);
}
