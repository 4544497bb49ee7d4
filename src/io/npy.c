#include "io/npy.h"

#include <inttypes.h>
#include <string.h>

enum { MAGIC_SIZE = sizeof CLUA_NPY_MAGIC - 1, HEADER_LIMIT = 1 << 20, ALIGNMENT = 64 };

/* NumPy's letter for each clua_kind. */
static const char kind_letters[] = "buifc";

typedef struct {
    const char *at;
    clua_dataset *data;
    bool big_endian;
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

static bool parse_dtype(parser *self) {
    char text[32];
    if (accept(self, "["))
        return clua_fail(self->error, "it holds records: save each field as its own array");
    if (!parse_string(self, text)) return false;
    const char *code = text + (*text && strchr("<>|=", *text));
    if (*code == 'O') return clua_fail(self->error, "it holds Python objects, which are never unpickled");
    clua_dtype dtype = find_dtype(code);
    if (dtype == CLUA_DTYPES)
        return clua_fail(self->error, "NumPy's dtype '%s' has no counterpart here", text);
    self->data->dtype = dtype;
    self->big_endian = *text == '>';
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
        if (shape->ndim == CLUA_MAX_AXES)
            return clua_fail(self->error, "it has more than %d axes, which is the limit", CLUA_MAX_AXES);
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

/* NumPy takes any byte but 0 as true; kernels rely on 1. */
static void normalize_bools(unsigned char *bytes, size_t count) {
    for (size_t k = 0; k < count; k++) bytes[k] = bytes[k] != 0;
}

bool clua_npy_read(clua_input *input, clua_dataset *data, clua_error *error) {
    clua_text text = {0};
    bool described = read_dictionary(input, &text, error);
    parser self = {.at = text.data, .data = data, .error = error};
    described = described && parse_dictionary(&self);
    clua_text_free(&text);
    if (!described || !clua_input_read_elements(input, data, self.big_endian, error)) return false;
    if (data->dtype == CLUA_BOOL) normalize_bools(data->elements, clua_dataset_count(data));
    return true;
}

clua_npy_prefix clua_npy_describe(const clua_dataset *data) {
    enum { START = MAGIC_SIZE + 4 };
    const clua_dtype_info *type = &clua_dtypes[data->dtype];
    clua_shape_text shape = clua_shape_format(&data->shape);
    if (data->shape.ndim == 1) strcpy(strchr(shape.text, ')'), ",)");

    clua_npy_prefix prefix = {.bytes = CLUA_NPY_MAGIC "\1\0"};
    size_t end = START + (size_t)snprintf(prefix.bytes + START, sizeof prefix.bytes - START,
                                          "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': %s, }",
                                          type->size == 1 ? '|' : '<', kind_letters[type->kind], type->size,
                                          shape.text);
    prefix.size = (end / ALIGNMENT + 1) * ALIGNMENT;
    memset(prefix.bytes + end, ' ', prefix.size - end);
    prefix.bytes[prefix.size - 1] = '\n';
    uint16_t length = (uint16_t)(prefix.size - START);
    memcpy(prefix.bytes + START - sizeof length, &length, sizeof length);
    return prefix;
}

bool clua_npy_write(FILE *file, clua_dataset *data, clua_error *error) {
    clua_npy_prefix prefix = clua_npy_describe(data);
    return clua_output_write(file, prefix.bytes, prefix.size, error) &&
           clua_output_write(file, data->elements, clua_dataset_bytes(data), error);
}
