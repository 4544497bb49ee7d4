#include "io/mrc.h"

#include <math.h>
#include <string.h>

/* The names are the standard's, but for two words that IMOD keeps in its spare room. */
typedef struct {
    int32_t nx, ny, nz, mode, start[3], sampling[3];
    float cella[3], cellb[3];
    int32_t axes[3];
    float dmin, dmax, dmean;
    int32_t ispg, nsymbt, extra1[2];
    char exttyp[4];
    int32_t nversion, extra2[10];
    int32_t imod_stamp, imod_flags, extra3[9];
    float origin[3];
    char map[4];
    unsigned char machst[4];
    float rms;
    int32_t nlabl;
    char labels[10][80];
} header;

_Static_assert(sizeof(header) == 1024, "an MRC header has no padding");

static const struct {
    int32_t mode;
    clua_dtype dtype;
} modes[] = {{0, CLUA_INT8},      {1, CLUA_INT16},  {2, CLUA_FLOAT32},
             {4, CLUA_COMPLEX64}, {6, CLUA_UINT16}, {12, CLUA_FLOAT16}};

static clua_dtype dtype_of(int32_t mode) {
    for (size_t k = 0; k < CLUA_COUNT(modes); k++)
        if (modes[k].mode == mode) return modes[k].dtype;
    return CLUA_DTYPES;
}

static int32_t mode_of(clua_dtype dtype) {
    for (size_t k = 0; k < CLUA_COUNT(modes); k++)
        if (modes[k].dtype == dtype) return modes[k].mode;
    return -1;
}

static header swapped(header self) {
    clua_swap_bytes(&self, offsetof(header, map) / 4, 4);
    clua_swap_bytes(self.exttyp, 1, 4); /* text: back as it was */
    clua_swap_bytes(&self.rms, 1, 4);
    clua_swap_bytes(&self.nlabl, 1, 4);
    return self;
}

/* How much the header looks as if it were in the host's byte order. */
static int plausibility(const header *self) {
    const int32_t longest = 1 << 16;
    bool sized = self->nx > 0 && self->ny > 0 && self->nz > 0;
    return 4 * (self->mode >= 0 && self->mode < 128) + 2 * (self->axes[0] >= 1 && self->axes[0] <= 3) +
           (sized && self->nx < longest && self->ny < longest && self->nz < longest);
}

/* Programs leave the machine stamp empty or wrong, so it only settles what the numbers leave open. */
static bool is_big_endian(const header *self) {
    header other = swapped(*self);
    int lead = plausibility(&other) - plausibility(self);
    return lead ? lead > 0 : self->machst[0] == 0x11;
}

bool clua_mrc_recognize(const unsigned char *start, size_t size) {
    header self = {0};
    if (size < offsetof(header, start) || !memchr(start, 0, offsetof(header, start))) return false;
    memcpy(&self, start, size < sizeof self ? size : sizeof self);
    if (memcmp(self.map, "MAP", 3) == 0) return true;
    if (is_big_endian(&self)) self = swapped(self);
    return dtype_of(self.mode) != CLUA_DTYPES && plausibility(&self) % 2;
}

enum { IMOD_STAMP = 0x444f4d49, IMOD_SIGNED_BYTES = 1, IMOD_PACKED_NIBBLES = 16 };

/* MRC2014 made mode 0 signed, and IMOD has a flag for it. In older maps only the range of values tells. */
static bool has_unsigned_bytes(const header *self) {
    if (self->mode != 0) return false;
    if (self->imod_stamp == IMOD_STAMP) return !(self->imod_flags & IMOD_SIGNED_BYTES);
    return self->nversion / 10 != 2014 && self->dmin >= 0 && self->dmax > INT8_MAX && self->dmax <= UINT8_MAX;
}

static bool describe(const header *self, clua_dataset *data, clua_error *error) {
    if (dtype_of(self->mode) == CLUA_DTYPES)
        return clua_fail(error, "MRC mode %d cannot be read: 0, 1, 2, 4, 6 and 12 can", self->mode);
    if (self->mode == 0 && self->imod_stamp == IMOD_STAMP && self->imod_flags & IMOD_PACKED_NIBBLES)
        return clua_fail(error, "each byte holds two 4-bit values, which cannot be read");
    if (self->nsymbt < 0)
        return clua_fail(error, "the extended header has the negative size %d", self->nsymbt);
    data->dtype = has_unsigned_bytes(self) ? CLUA_UINT8 : dtype_of(self->mode);
    data->shape = (clua_shape){3, {self->nz, self->ny, self->nx}};
    return clua_shape_check(&data->shape, error);
}

bool clua_mrc_read(clua_input *input, clua_dataset *data, clua_error *error) {
    header self;
    if (!clua_input_read(input, &self, sizeof self, "the header", error)) return false;
    bool big_endian = is_big_endian(&self);
    if (big_endian) self = swapped(self);
    if (!describe(&self, data, error) || !clua_dataset_add_header(data, CLUA_STRINGS, error) ||
        !clua_input_seek(input, 0, error))
        return false;
    clua_text *bytes = &data->header->text;
    if (!clua_input_read_text(input, bytes, sizeof self + (size_t)self.nsymbt, "the header", error))
        return false;
    memcpy(bytes->data, &self, sizeof self);
    clua_text_append(bytes, "", 1);
    if (!clua_text_check(bytes, error)) return false;
    return clua_input_read_elements(input, data, big_endian, error);
}

static double value_at(const clua_dataset *data, size_t position) {
    if (data->dtype == CLUA_FLOAT32) return ((const float *)data->elements)[position];
    clua_scalar value = clua_dataset_value(data, position);
    return value.kind < CLUA_KIND_FLOAT ? (double)value.integer : value.re;
}

/* The standard marks unknown statistics by a maximum below the minimum, and a negative deviation. */
static void set_statistics(header *self, const clua_dataset *data) {
    size_t count = clua_dataset_count(data);
    self->dmin = 0, self->dmax = -1, self->dmean = -2, self->rms = -1;
    if (count == 0 || data->dtype == CLUA_COMPLEX64) return;
    double least = INFINITY, most = -INFINITY, sum = 0, squares = 0;
    for (size_t k = 0; k < count; k++) {
        double value = value_at(data, k);
        least = value < least ? value : least;
        most = value > most ? value : most;
        sum += value;
    }
    if (!isfinite(sum)) return;
    double mean = sum / (double)count;
    for (size_t k = 0; k < count; k++) {
        double deviation = value_at(data, k) - mean;
        squares += deviation * deviation;
    }
    self->dmin = (float)least, self->dmax = (float)most, self->dmean = (float)mean;
    self->rms = (float)sqrt(squares / (double)count);
}

static bool set_sizes(header *self, const clua_shape *shape, clua_error *error) {
    bool fits = shape->ndim == 2 || shape->ndim == 3;
    for (int axis = 0; axis < shape->ndim; axis++) fits = fits && shape->lengths[axis] <= INT32_MAX;
    if (!fits)
        return clua_fail(error, "a map has 2 or 3 axes, each shorter than 2^31; got shape %s",
                         clua_shape_format(shape).text);
    self->nx = (int32_t)shape->lengths[shape->ndim - 1];
    self->ny = (int32_t)shape->lengths[shape->ndim - 2];
    self->nz = shape->ndim == 3 ? (int32_t)shape->lengths[0] : 1;
    return true;
}

static bool set_mode(header *self, clua_dataset *data, clua_error *error) {
    clua_dtype stored = data->dtype == CLUA_BOOL    ? CLUA_INT8
                        : data->dtype == CLUA_UINT8 ? CLUA_UINT16
                                                    : data->dtype;
    self->mode = mode_of(stored);
    if (self->mode >= 0) return clua_dataset_convert(data, stored, error);
    return clua_fail(
        error, "a map cannot hold %s: use astype for float32, float16, complex64 or 8 or 16-bit integers",
        clua_dtypes[stored].name);
}

bool clua_mrc_write(FILE *file, clua_dataset *data, clua_error *error) {
    header self;
    const clua_text *bytes = &data->header->text;
    memcpy(&self, bytes->data, sizeof self);
    if (!set_sizes(&self, &data->shape, error) || !set_mode(&self, data, error)) return false;
    set_statistics(&self, data);
    self.nsymbt = (int32_t)(bytes->length - 1 - sizeof self);
    self.nversion = 20141;
    memcpy(self.map, "MAP ", 4);
    memcpy(self.machst, "\x44\x44\0", 4);
    return clua_output_write(file, &self, sizeof self, error) &&
           clua_output_write(file, bytes->data + sizeof self, (size_t)self.nsymbt, error) &&
           clua_output_write(file, data->elements, clua_dataset_bytes(data), error);
}
