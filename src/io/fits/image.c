/* Images, plain or in compressed tiles. They are scaled here and not by cfitsio, to round as astropy does. */
#include "io/fits/library.h"

#include <math.h>

/* The corners of the whole image, as cfitsio takes them: the fastest axis first, and from 1. */
typedef struct {
    long first[CLUA_MAX_AXES], last[CLUA_MAX_AXES];
} box;

static box whole(const clua_shape *shape) {
    box self;
    for (int axis = 0; axis < CLUA_MAX_AXES; axis++) {
        self.first[axis] = 1;
        self.last[axis] = axis < shape->ndim ? shape->lengths[shape->ndim - 1 - axis] : 1;
    }
    return self;
}

/* A unit without data is an empty list. */
static bool describe(clua_fits *self, clua_dataset *data) {
    int bitpix = 0, ndim = 0;
    LONGLONG lengths[CLUA_MAX_AXES] = {0};
    cfitsio->fits_get_img_paramll(self->file, CLUA_MAX_AXES, &bitpix, &ndim, lengths, &self->status);
    if (!clua_fits_check(self)) return false;
    if (ndim > CLUA_MAX_AXES) return clua_fail(self->error, CLUA_TOO_MANY_AXES);
    if (clua_fits_number(self, "GROUPS", 0)) return clua_fail(self->error, "random groups cannot be read");
    clua_kind kind = bitpix < 0 ? CLUA_KIND_FLOAT : bitpix == 8 ? CLUA_KIND_UNSIGNED : CLUA_KIND_SIGNED;
    clua_dtype dtype = clua_dtype_find(kind, (size_t)(bitpix < 0 ? -bitpix : bitpix) / 8);
    if (dtype == CLUA_DTYPES || !clua_fits_types[dtype].bitpix)
        return clua_fail(self->error, "BITPIX cannot be %d", bitpix);
    data->dtype = dtype;
    data->shape.ndim = ndim ? ndim : 1;
    for (int axis = 0; axis < ndim; axis++) data->shape.lengths[axis] = lengths[ndim - 1 - axis];
    return clua_shape_check(&data->shape, self->error);
}

static bool read_plain(clua_fits *self, clua_dataset *data) {
    return clua_input_seek(self->input, (uint64_t)self->file->Fptr->datastart, self->error) &&
           clua_input_read_elements(self->input, data, true, self->error);
}

/* Quantized floats have a mark for NaN. To look for it in others, cfitsio would also make NaN of infinities.
 */
static bool read_tiles(clua_fits *self, clua_dataset *data) {
    if (clua_dataset_count(data) == 0) return clua_fail(self->error, "the compressed image has no pixels");
    if (!clua_fits_check_tiles(self, &data->shape) || !clua_input_allocate(self->input, data, self->error))
        return false;
    bool is_quantized = !clua_dtype_is_integer(data->dtype) && self->file->Fptr->cn_zscale != 0;
    void *nan = data->dtype == CLUA_FLOAT32 ? (void *)&(float){NAN} : &(double){NAN};
    box all = whole(&data->shape);
    cfitsio->fits_set_bscale(self->file, 1, 0, &self->status);
    cfitsio->fits_read_subset(self->file, clua_fits_types[data->dtype].memory, all.first, all.last, all.first,
                              is_quantized ? nan : NULL, data->elements, &(int){0}, &self->status);
    return clua_fits_check(self);
}

/* Adding half the range turns over the highest bit. A word at a time, since that vectorises. */
static void shift_range(clua_dataset *data, clua_dtype shifted) {
    size_t size = clua_dtypes[shifted].size, bytes = clua_dataset_bytes(data), at = 0;
    unsigned char *elements = data->elements;
    uint64_t signs = 0;
    for (size_t bit = 8 * size - 1; bit < 64; bit += 8 * size) signs |= (uint64_t)1 << bit;
    for (uint64_t *words = data->elements; at + sizeof signs <= bytes; at += sizeof signs) *words++ ^= signs;
    for (; at < bytes; at += size) elements[at + size - 1] ^= 0x80;
    data->dtype = shifted;
}

#define SCALE(Float)                                                                                     \
    for (Float *value = data->elements, *end = value + clua_dataset_count(data); value < end; value++) { \
        Float scaled = *value * (Float)scale;                                                            \
        *value = *value == (Float)blank ? NAN : scaled + (Float)zero;                                    \
    }

static bool apply_scaling(clua_fits *self, clua_dataset *data) {
    bool is_integer = clua_dtype_is_integer(data->dtype);
    double scale = clua_fits_number(self, "BSCALE", 1), zero = clua_fits_number(self, "BZERO", 0);
    double blank = is_integer ? clua_fits_number(self, "BLANK", NAN) : NAN;
    if (scale == 1 && zero == 0 && isnan(blank)) return true;
    clua_dtype shifted = clua_fits_shifted_dtype(data->dtype, scale, zero);
    if (shifted != CLUA_DTYPES) {
        shift_range(data, shifted);
        return true;
    }
    clua_dtype dtype = !is_integer                          ? data->dtype
                       : clua_dtypes[data->dtype].size <= 2 ? CLUA_FLOAT32
                                                            : CLUA_FLOAT64;
    if (!clua_input_reserve(self->input, clua_dataset_count(data),
                            clua_dtypes[dtype].size - clua_dtypes[data->dtype].size, self->error) ||
        !clua_dataset_convert(data, dtype, self->error))
        return false;
    if (dtype == CLUA_FLOAT32) SCALE(float)
    if (dtype == CLUA_FLOAT64) SCALE(double)
    return true;
}

bool clua_fits_read_image(clua_fits *self, clua_dataset *data) {
    bool is_tiled = cfitsio->fits_is_compressed_image(self->file, &self->status);
    return describe(self, data) && (is_tiled ? read_tiles(self, data) : read_plain(self, data)) &&
           apply_scaling(self, data);
}

static bool can_compress(const clua_dataset *data) {
    return data->dtype != CLUA_INT64 && data->dtype != CLUA_UINT64 && data->shape.ndim <= MAX_COMPRESS_DIM &&
           clua_dataset_count(data) > 0;
}

/* Rice is for integers, and floats would have to be quantized for it. */
static void ask_for_tiles(clua_fits *self, const clua_dataset *data) {
    bool is_integer = clua_dtype_is_integer(data->dtype);
    cfitsio->fits_set_compression_type(self->file, is_integer ? RICE_1 : GZIP_2, &self->status);
    if (!is_integer) cfitsio->fits_set_quantize_level(self->file, 0, &self->status);
    cfitsio->fits_set_huge_hdu(self->file, clua_dataset_bytes(data) > INT32_MAX / 2, &self->status);
}

bool clua_fits_write_image(clua_fits *self, clua_dataset *data, bool compressed) {
    clua_dtype dtype = data->dtype == CLUA_BOOL      ? CLUA_UINT8
                       : data->dtype == CLUA_FLOAT16 ? CLUA_FLOAT32
                                                     : data->dtype;
    clua_fits_type type = clua_fits_types[dtype];
    if (!type.bitpix)
        return clua_fail(self->error, "a FITS image cannot hold %s: save real and imag, or a table",
                         clua_dtypes[dtype].name);
    if (data->shape.ndim == 0)
        return clua_fail(self->error, "a FITS image has at least 1 axis, got shape ()");
    if (!clua_dataset_convert(data, dtype, self->error)) return false;
    box all = whole(&data->shape);
    LONGLONG lengths[CLUA_MAX_AXES], count = (LONGLONG)clua_dataset_count(data);
    for (int axis = 0; axis < CLUA_MAX_AXES; axis++) lengths[axis] = all.last[axis];
    compressed = compressed && can_compress(data);
    if (compressed) ask_for_tiles(self, data);
    cfitsio->fits_create_imgll(self->file, type.bitpix, data->shape.ndim, lengths, &self->status);
    clua_fits_write_header(self, data->header);
    if (compressed)
        cfitsio->fits_write_subset(self->file, type.memory, all.first, all.last, data->elements,
                                   &self->status);
    else if (count > 0)
        cfitsio->fits_write_img(self->file, type.memory, 1, count, data->elements, &self->status);
    return clua_fits_check(self);
}
