/* One page of a TIFF file: libtiff's current directory. Its pixels lie in segments, which are strips or
 * tiles. */
#ifndef CLUA_IO_TIFF_PAGE_H
#define CLUA_IO_TIFF_PAGE_H

#include "io/tiff/library.h"

typedef struct {
    uint32_t height, width, depth, segment_height, segment_width;
    uint16_t planes, samples; /* one of them is 1: a pixel of a plane has `samples` */
    uint16_t bits, sample_format, compression, photometric;
    bool is_tiled;
} clua_tiff_page;

/* Also has libtiff turn the page's colours into RGB, if it is a JPEG. */
clua_tiff_page clua_tiff_page_current(clua_tiff *self);

/* Whether two pages can be stacked. */
bool clua_tiff_page_is_like(const clua_tiff_page *a, const clua_tiff_page *b);

/* Gives the dataset the dtype and shape of a stack of such pages, or refuses them. */
bool clua_tiff_page_describe(const clua_tiff_page *page, int64_t count, clua_dataset *stack,
                             clua_error *error);

/* Refuses segments that are missing, or too short for their pixels. The page has been described. */
bool clua_tiff_page_check(clua_tiff *self, const clua_tiff_page *page);

/* Where the page's elements lie in the file, in one piece and as they are in memory but for byte order, or 0.
 */
uint64_t clua_tiff_page_plain_offset(clua_tiff *self, const clua_tiff_page *page);

/* The page has been checked. No segment may take more than `limit` bytes. */
bool clua_tiff_page_decode(clua_tiff *self, const clua_tiff_page *page, uint64_t limit, void *elements);

#endif
