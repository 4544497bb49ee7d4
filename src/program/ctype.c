#include "program/ctype.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *name;
    clua_dtype dtype;
} scalars[] = {
    {"bool", CLUA_BOOL},     {"char", CLUA_INT8},    {"uchar", CLUA_UINT8},   {"short", CLUA_INT16},
    {"ushort", CLUA_UINT16}, {"int", CLUA_INT32},    {"uint", CLUA_UINT32},   {"long", CLUA_INT64},
    {"ulong", CLUA_UINT64},  {"half", CLUA_FLOAT16}, {"float", CLUA_FLOAT32}, {"double", CLUA_FLOAT64},
};

static const clua_ctype others[] = {
    {.form = CLUA_CTYPE_OPAQUE, .name = "void"},
    {.form = CLUA_CTYPE_SAMPLER, .name = "sampler_t"},
    {.form = CLUA_CTYPE_IMAGE, .name = "image1d_t", .dimensions = 1},
    {.form = CLUA_CTYPE_IMAGE, .name = "image2d_t", .dimensions = 2},
    {.form = CLUA_CTYPE_IMAGE, .name = "image3d_t", .dimensions = 3},
    {.form = CLUA_CTYPE_IMAGE, .name = "image1d_buffer_t"},
    {.form = CLUA_CTYPE_IMAGE, .name = "image1d_array_t"},
    {.form = CLUA_CTYPE_IMAGE, .name = "image2d_array_t"},
};

/* The lanes that the end of a name stands for, or 0. */
static int count_lanes(const char *suffix) {
    static const char *const suffixes[CLUA_MAX_LANES + 1] = {
        [1] = "", [2] = "2", [3] = "3", [4] = "4", [8] = "8", [16] = "16"};
    for (int lanes = 1; lanes <= CLUA_MAX_LANES; lanes++)
        if (suffixes[lanes] && strcmp(suffixes[lanes], suffix) == 0) return lanes;
    return 0;
}

static const char *usual_spelling(const char *name) {
    static const char *const spellings[][2] = {{"unsigned char", "uchar"}, {"unsigned short", "ushort"},
                                               {"unsigned int", "uint"},   {"unsigned long", "ulong"},
                                               {"unsigned", "uint"},       {"signed char", "char"}};
    for (size_t k = 0; k < CLUA_COUNT(spellings); k++)
        if (strcmp(spellings[k][0], name) == 0) return spellings[k][1];
    return name;
}

bool clua_ctype_find(const char *name, clua_ctype *type) {
    name = usual_spelling(name);
    for (size_t k = 0; k < CLUA_COUNT(scalars); k++) {
        size_t length = strlen(scalars[k].name);
        int lanes = strncmp(scalars[k].name, name, length) == 0 ? count_lanes(name + length) : 0;
        if (lanes == 0 || (lanes > 1 && scalars[k].dtype == CLUA_BOOL)) continue;
        *type = (clua_ctype){.form = CLUA_CTYPE_NUMBERS, .dtype = scalars[k].dtype, .lanes = lanes};
        type->size = clua_dtypes[type->dtype].size * (size_t)(lanes == 3 ? 4 : lanes);
        memcpy(type->name, name, strlen(name));
        return true;
    }
    for (size_t k = 0; k < CLUA_COUNT(others); k++) {
        if (strcmp(others[k].name, name) != 0) continue;
        *type = others[k];
        return true;
    }
    return false;
}

bool clua_ctype_check_array(const clua_ctype *type, const clua_array *array, clua_error *error) {
    if (type->form != CLUA_CTYPE_NUMBERS) return true;
    if (array->dtype != type->dtype) {
        if (type->lanes == 2 && clua_dtype_real(array->dtype) == type->dtype) return true;
        if (array->dtype != CLUA_BOOL || clua_dtypes[type->dtype].size != 1)
            return clua_fail(error, "takes an array of %s, got %s (astype converts)",
                             clua_dtypes[type->dtype].name, clua_dtypes[array->dtype].name);
    }
    if (type->lanes == 1) return true;
    const clua_shape *shape = &array->layout.shape;
    if (type->lanes == 3)
        return (shape->ndim > 0 && shape->lengths[shape->ndim - 1] == 4) ||
               clua_fail(error, "takes a last axis of 4, since a %s is padded to four numbers; got shape %s",
                         type->name, clua_shape_format(shape).text);
    return clua_shape_size(shape) % type->lanes == 0 ||
           clua_fail(error, "takes a multiple of %d elements, got %" PRId64, type->lanes,
                     clua_shape_size(shape));
}
