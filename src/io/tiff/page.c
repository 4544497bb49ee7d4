#include "io/tiff/page.h"

#include "base/integers.h"
#include "base/interrupt.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static uint32_t least(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint16_t short_field(clua_tiff *self, uint32_t tag) {
    uint16_t value = 0;
    libtiff->TIFFGetFieldDefaulted(self->tiff, tag, &value);
    return value;
}

static uint32_t long_field(clua_tiff *self, uint32_t tag) {
    uint32_t value = 0;
    libtiff->TIFFGetFieldDefaulted(self->tiff, tag, &value);
    return value;
}

clua_tiff_page clua_tiff_page_current(clua_tiff *self) {
    bool is_planar = short_field(self, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    uint16_t samples = short_field(self, TIFFTAG_SAMPLESPERPIXEL);
    clua_tiff_page page = {
        .height = long_field(self, TIFFTAG_IMAGELENGTH),
        .width = long_field(self, TIFFTAG_IMAGEWIDTH),
        .depth = long_field(self, TIFFTAG_IMAGEDEPTH),
        .planes = is_planar ? samples : 1,
        .samples = is_planar ? 1 : samples,
        .bits = short_field(self, TIFFTAG_BITSPERSAMPLE),
        .sample_format = short_field(self, TIFFTAG_SAMPLEFORMAT),
        .compression = short_field(self, TIFFTAG_COMPRESSION),
        .photometric = short_field(self, TIFFTAG_PHOTOMETRIC),
        .is_tiled = libtiff->TIFFIsTiled(self->tiff),
    };
    page.segment_width = page.is_tiled ? long_field(self, TIFFTAG_TILEWIDTH) : page.width;
    page.segment_height = page.is_tiled ? long_field(self, TIFFTAG_TILELENGTH)
                                        : least(long_field(self, TIFFTAG_ROWSPERSTRIP), page.height);
    if (page.compression == COMPRESSION_JPEG && page.photometric == PHOTOMETRIC_YCBCR && !is_planar &&
        libtiff->TIFFSetField(self->tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page.photometric = PHOTOMETRIC_RGB;
    return page;
}

bool clua_tiff_page_is_like(const clua_tiff_page *a, const clua_tiff_page *b) {
    return a->height == b->height && a->width == b->width && a->depth == b->depth && a->planes == b->planes &&
           a->samples == b->samples && a->bits == b->bits && a->sample_format == b->sample_format &&
           a->photometric == b->photometric;
}

/* CLUA_DTYPES if there is none. Packed bits widen to whole bytes. */
static clua_dtype dtype_of(const clua_tiff_page *page) {
    bool is_unsigned = page->sample_format == SAMPLEFORMAT_UINT || page->sample_format == SAMPLEFORMAT_VOID;
    if (is_unsigned && page->bits > 0 && page->bits < 16)
        return page->bits == 1 ? CLUA_BOOL : page->bits <= 8 ? CLUA_UINT8 : CLUA_UINT16;
    if (page->bits % 8) return CLUA_DTYPES;
    switch (page->sample_format) {
    case SAMPLEFORMAT_INT: return clua_dtype_find(CLUA_KIND_SIGNED, page->bits / 8);
    case SAMPLEFORMAT_IEEEFP: return clua_dtype_find(CLUA_KIND_FLOAT, page->bits / 8);
    case SAMPLEFORMAT_COMPLEXIEEEFP: return clua_dtype_find(CLUA_KIND_COMPLEX, page->bits / 8);
    default: return is_unsigned ? clua_dtype_find(CLUA_KIND_UNSIGNED, page->bits / 8) : CLUA_DTYPES;
    }
}

bool clua_tiff_page_describe(const clua_tiff_page *page, int64_t count, clua_dataset *stack,
                             clua_error *error) {
    if (dtype_of(page) == CLUA_DTYPES)
        return clua_fail(error, "samples of %d bits in TIFF's format %d have no dtype here", page->bits,
                         page->sample_format);
    if (page->depth != 1)
        return clua_fail(error, "pages with a depth cannot be read: save each slice as a page");
    stack->dtype = dtype_of(page);
    stack->shape = page->planes > 1 ? (clua_shape){4, {count, page->planes, page->height, page->width}}
                                    : (clua_shape){3 + (page->samples > 1),
                                                   {count, page->height, page->width, page->samples}};
    return clua_shape_check(&stack->shape, error);
}

typedef struct {
    uint32_t plane, row, column; /* of its first pixel */
    uint32_t rows, columns;      /* that lie in the page */
    uint64_t row_size, size;     /* in bytes, once it is decompressed */
} segment;

static uint64_t segments_along(uint32_t length, uint32_t step) {
    return (uint64_t)clua_divide_up(length, step);
}

static uint64_t count_segments(const clua_tiff_page *page) {
    return page->planes * segments_along(page->height, page->segment_height) *
           segments_along(page->width, page->segment_width);
}

/* A tile is whole even at the page's edge, and the last strip is not. */
static segment segment_at(const clua_tiff_page *page, uint64_t index) {
    uint64_t across = segments_along(page->width, page->segment_width);
    uint64_t down = segments_along(page->height, page->segment_height);
    segment self = {.plane = (uint32_t)(index / across / down),
                    .row = (uint32_t)(index / across % down * page->segment_height),
                    .column = (uint32_t)(index % across * page->segment_width),
                    .row_size = ((uint64_t)page->segment_width * page->samples * page->bits + 7) / 8};
    self.rows = least(page->segment_height, page->height - self.row);
    self.columns = least(page->segment_width, page->width - self.column);
    if (__builtin_mul_overflow(self.row_size, page->is_tiled ? page->segment_height : self.rows, &self.size))
        self.size = UINT64_MAX;
    return self;
}

/* The most that a compression can shrink data by. */
static uint64_t greatest_ratio(uint16_t compression) {
    switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return CLUA_DEFLATE_RATIO;
    case COMPRESSION_LZW: return 4096;
    case COMPRESSION_LZMA:
    case COMPRESSION_ZSTD: return 32768;
    default: return UINT64_MAX;
    }
}

static bool check_colours(clua_tiff *self, const clua_tiff_page *page) {
    uint16_t across = 1, down = 1;
    if (page->photometric == PHOTOMETRIC_YCBCR)
        libtiff->TIFFGetFieldDefaulted(self->tiff, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
    return (across == 1 && down == 1) ||
           clua_fail(self->error, "subsampled YCbCr can only be read from JPEG");
}

bool clua_tiff_page_check(clua_tiff *self, const clua_tiff_page *page) {
    if (!page->segment_height || !page->segment_width) return clua_fail(self->error, "a page has no pixels");
    for (uint64_t k = 0, count = count_segments(page); k < count; k++) {
        uint64_t offset = libtiff->TIFFGetStrileOffset(self->tiff, (uint32_t)k);
        uint64_t stored = libtiff->TIFFGetStrileByteCount(self->tiff, (uint32_t)k);
        if (offset > self->size || stored > self->size - offset)
            return clua_fail(self->error, "the file is cut off: a page's pixels lie past its end");
        if (!stored || segment_at(page, k).size / greatest_ratio(page->compression) > stored)
            return clua_fail(self->error,
                             "the file is cut off or damaged: a page promises %" PRIu32 " by %" PRIu32
                             " pixels, more than it holds",
                             page->width, page->height);
    }
    return check_colours(self, page);
}

uint64_t clua_tiff_page_plain_offset(clua_tiff *self, const clua_tiff_page *page) {
    if (page->compression != COMPRESSION_NONE || page->is_tiled || page->bits % 8 ||
        short_field(self, TIFFTAG_FILLORDER) == FILLORDER_LSB2MSB)
        return 0;
    uint64_t start = libtiff->TIFFGetStrileOffset(self->tiff, 0), next = start;
    for (uint64_t k = 0, count = count_segments(page); k < count; next += segment_at(page, k++).size)
        if (libtiff->TIFFGetStrileOffset(self->tiff, (uint32_t)k) != next) return 0;
    return start;
}

/* Samples of under 16 bits, the highest bit first. */
static void unpack_row(const unsigned char *bytes, int bits, size_t count, unsigned char *elements) {
    uint32_t held = 0;
    for (int have = 0; count--; have -= bits) {
        for (; have < bits; have += 8) held = held << 8 | *bytes++;
        uint32_t value = held >> (have - bits) & ((1u << bits) - 1);
        *elements++ = (unsigned char)value;
        if (bits > 8) *elements++ = (unsigned char)(value >> 8);
    }
}

/* Without `room` to pass through, the segment is whole rows of the page. */
static bool decode_segment(clua_tiff *self, const clua_tiff_page *page, uint64_t index, unsigned char *room,
                           unsigned char *elements) {
    segment part = segment_at(page, index);
    size_t pixel_size = page->samples * clua_dtypes[dtype_of(page)].size;
    elements += (((size_t)part.plane * page->height + part.row) * page->width + part.column) * pixel_size;
    tmsize_t got = (page->is_tiled ? libtiff->TIFFReadEncodedTile : libtiff->TIFFReadEncodedStrip)(
        self->tiff, (uint32_t)index, room ? room : elements, (tmsize_t)part.size);
    if (!clua_tiff_check(self, got == (tmsize_t)part.size)) return false;
    for (uint32_t row = 0; room && row < part.rows; row++, elements += page->width * pixel_size) {
        if (page->bits % 8)
            unpack_row(room + row * part.row_size, page->bits, (size_t)part.columns * page->samples,
                       elements);
        else
            memcpy(elements, room + row * part.row_size, part.columns * pixel_size);
    }
    return true;
}

bool clua_tiff_page_decode(clua_tiff *self, const clua_tiff_page *page, uint64_t limit, void *elements) {
    uint64_t largest = segment_at(page, 0).size;
    if (largest > limit)
        return clua_fail(self->error, "a tile takes %" PRIu64 " bytes, and the memory limit is %" PRIu64,
                         largest, limit);
    unsigned char *room = NULL;
    if ((page->is_tiled || page->bits % 8) && !(room = clua_allocate(largest, self->error))) return false;
    bool decoded = true;
    for (uint64_t k = 0, count = count_segments(page); decoded && k < count; k++)
        decoded = clua_interrupt_check(self->error) && decode_segment(self, page, k, room, elements);
    free(room);
    return decoded;
}
