#include "io/picture.h"

#include "io/number.h"

#include <inttypes.h>
#include <math.h>

static bool check_pixels(clua_picture picture, clua_error *error) {
    return picture.height * picture.width <= 1 << 30 ||
           clua_fail(error, "%" PRId64 " by %" PRId64 " pixels are more than the limit of 2^30",
                     picture.width, picture.height);
}

bool clua_picture_allocate(clua_picture picture, clua_dataset *data, uint64_t limit, clua_error *error) {
    data->shape =
        (clua_shape){picture.channels > 1 ? 3 : 2, {picture.height, picture.width, picture.channels}};
    return check_pixels(picture, error) && clua_dataset_allocate(data, limit, error);
}

static bool measure(const clua_shape *shape, int longest_side, clua_picture *picture, clua_error *error) {
    int64_t channels = shape->ndim == 3 ? shape->lengths[2] : shape->ndim == 2;
    if (channels < 1 || channels > 4)
        return clua_fail(error, "a picture has shape (height, width) or (height, width, 1 to 4), got %s",
                         clua_shape_format(shape).text);
    *picture = (clua_picture){shape->lengths[0], shape->lengths[1], (int)channels};
    if (!picture->height || !picture->width || picture->height > longest_side ||
        picture->width > longest_side)
        return clua_fail(error, "each side must be 1 to %d pixels, got shape %s", longest_side,
                         clua_shape_format(shape).text);
    return check_pixels(*picture, error);
}

/* NaN is black. */
static int64_t level_of(clua_scalar value) {
    if (value.kind == CLUA_KIND_FLOAT) return value.re > 0 ? (int64_t)(fmin(value.re, 1) * 255 + 0.5) : 0;
    return value.kind == CLUA_KIND_BOOL ? 255 * value.integer : value.integer;
}

/* In place: no byte is written before the element that holds it has been read. */
static bool narrow(clua_dataset *data, clua_error *error) {
    unsigned char *levels = data->elements;
    for (size_t k = 0, count = clua_dataset_count(data); k < count; k++) {
        int64_t level = level_of(clua_dataset_value(data, k));
        if (level < 0 || level > 255) {
            char text[CLUA_NUMBER_SIZE];
            clua_number_format(data->dtype, clua_dataset_element(data, k), text);
            return clua_fail(error, "the %s value %s is outside 0..255: scale it, or use astype",
                             clua_dtypes[data->dtype].name, text);
        }
        levels[k] = (unsigned char)level;
    }
    data->dtype = CLUA_UINT8;
    return true;
}

bool clua_picture_prepare(clua_dataset *data, int longest_side, clua_picture *picture, clua_error *error) {
    if (!measure(&data->shape, longest_side, picture, error)) return false;
    if (clua_dtypes[data->dtype].kind == CLUA_KIND_COMPLEX)
        return clua_fail(error, "a picture cannot hold %s: save abs or real of it",
                         clua_dtypes[data->dtype].name);
    return data->dtype == CLUA_UINT8 || data->dtype == CLUA_UINT16 || narrow(data, error);
}
