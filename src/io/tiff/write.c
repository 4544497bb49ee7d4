#include "io/tiff.h"

#include "io/tiff/library.h"

#include <stdlib.h>
#include <string.h>

enum { DIRECTORY_ROOM = 512 }; /* enough for the header too */
enum { MOST_PAGES = 1 << 20 }; /* libtiff reads no more */

typedef struct {
    size_t count, height, width, samples;
    size_t row_size; /* in the file */
} pages;

static size_t length_from_end(const clua_shape *shape, int place) {
    return place <= shape->ndim ? (size_t)shape->lengths[shape->ndim - place] : 1;
}

static bool divide(const clua_dataset *data, pages *self, clua_error *error) {
    clua_shape shape = data->shape;
    clua_kind kind = clua_dtypes[data->dtype].kind;
    while (shape.ndim > 2 && length_from_end(&shape, 1) == 1) shape.ndim--;
    size_t last = length_from_end(&shape, 1);
    bool is_colour =
        shape.ndim > 2 && (last == 3 || last == 4) && kind != CLUA_KIND_BOOL && kind != CLUA_KIND_COMPLEX;
    *self = (pages){.height = length_from_end(&shape, 2 + is_colour),
                    .width = length_from_end(&shape, 1 + is_colour),
                    .samples = is_colour ? last : 1};
    if (clua_dataset_count(data) == 0 || self->height > INT32_MAX || self->width > INT32_MAX)
        return clua_fail(error, "a TIFF has pages of 1 to 2^31 - 1 pixels a side, got shape %s",
                         clua_shape_format(&data->shape).text);
    self->count = clua_dataset_count(data) / (self->height * self->width * self->samples);
    self->row_size = kind == CLUA_KIND_BOOL ? (self->width + 7) / 8
                                            : self->width * self->samples * clua_dtypes[data->dtype].size;
    return true;
}

/* Each row begins a new byte, and the highest bit comes first. */
static unsigned char *pack_bits(const clua_dataset *data, const pages *self, clua_error *error) {
    const unsigned char *truth = data->elements;
    unsigned char *bits = clua_allocate(self->count * self->height * self->row_size, error);
    for (size_t row = 0; bits && row < self->count * self->height; row++)
        for (size_t column = 0; column < self->width; column++)
            bits[row * self->row_size + column / 8] |= (unsigned char)(*truth++ << (7 - column % 8));
    return bits;
}

static bool set_description(TIFF *tiff, const clua_shape *shape) {
    clua_shape_text lengths = clua_shape_format(shape);
    char description[sizeof lengths + 16];
    snprintf(description, sizeof description, "{\"shape\": [%.*s]}", (int)strlen(lengths.text) - 2,
             lengths.text + 1);
    return libtiff->TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description);
}

static bool set_fields(TIFF *tiff, const pages *self, clua_dtype dtype) {
    static const uint32_t sample_formats[CLUA_KINDS] = {SAMPLEFORMAT_UINT, SAMPLEFORMAT_UINT,
                                                        SAMPLEFORMAT_INT, SAMPLEFORMAT_IEEEFP,
                                                        SAMPLEFORMAT_COMPLEXIEEEFP};
    const uint32_t fields[][2] = {
        {TIFFTAG_IMAGEWIDTH, (uint32_t)self->width},
        {TIFFTAG_IMAGELENGTH, (uint32_t)self->height},
        {TIFFTAG_ROWSPERSTRIP, (uint32_t)self->height},
        {TIFFTAG_SAMPLESPERPIXEL, (uint32_t)self->samples},
        {TIFFTAG_BITSPERSAMPLE, dtype == CLUA_BOOL ? 1 : 8 * (uint32_t)clua_dtypes[dtype].size},
        {TIFFTAG_SAMPLEFORMAT, sample_formats[clua_dtypes[dtype].kind]},
        {TIFFTAG_PHOTOMETRIC, self->samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
        {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
    };
    for (size_t k = 0; k < CLUA_COUNT(fields); k++)
        if (!libtiff->TIFFSetField(tiff, fields[k][0], fields[k][1])) return false;
    const uint16_t alpha = EXTRASAMPLE_UNASSALPHA;
    return self->samples < 4 || libtiff->TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
}

/* The first directory, all pixels in one run, and then the other directories: tifffile relies on that order
 * where there is a description, and any reader is quickest with it. */
static bool write_pages(clua_tiff *output, const pages *self, const clua_dataset *data, unsigned char *rows) {
    enum { FIRST_DIRECTORY = 16 };
    TIFF *tiff = output->tiff;
    size_t size = self->height * self->row_size;
    if (!set_description(tiff, &data->shape)) return false;
    for (size_t k = 0; k < self->count; k++) {
        output->next = DIRECTORY_ROOM + k * size;
        if (!set_fields(tiff, self, data->dtype) ||
            libtiff->TIFFWriteRawStrip(tiff, 0, rows + k * size, (tmsize_t)size) != (tmsize_t)size)
            return false;
        output->next = k == 0 ? FIRST_DIRECTORY : k == 1 ? DIRECTORY_ROOM + self->count * size : 0;
        if (!libtiff->TIFFWriteDirectory(tiff)) return false;
    }
    return true;
}

bool clua_tiff_write(FILE *file, clua_dataset *data, clua_error *error) {
    pages self;
    if (!divide(data, &self, error)) return false;
    if (self.count > MOST_PAGES)
        return clua_fail(error, "shape %s makes %zu pages, and the limit is 2^20",
                         clua_shape_format(&data->shape).text, self.count);
    unsigned char *bits = NULL;
    if (data->dtype == CLUA_BOOL && !(bits = pack_bits(data, &self, error))) return false;
    bool is_big = self.count * (self.height * self.row_size + DIRECTORY_ROOM) > UINT32_MAX;
    clua_tiff output = {.file = file, .error = error};
    bool written = clua_tiff_open(&output, is_big ? "w8" : "w", UINT64_MAX) &&
                   clua_tiff_check(&output, write_pages(&output, &self, data, bits ? bits : data->elements));
    clua_tiff_close(&output);
    free(bits);
    return written;
}
