/* TIFF and BigTIFF, through libtiff. A page is (height, width), with an axis of samples after those, or
 * before them if each has a plane of its own. */
#ifndef CLUA_IO_TIFF_H
#define CLUA_IO_TIFF_H

#include "io/output.h"

/* A stack of the pages that are like the first: at most as many as the option `pages` says, if it is given.
 * With the option `describe` it reads only a header, of the first page's `description`, `size` in elements,
 * `samples` and `planes`. */
bool clua_tiff_read(clua_input *input, clua_dataset *data, clua_error *error);

/* Uncompressed pages of the last two axes, or three if they look like colour, with the whole shape in the
 * first one's description, as tifffile has it. */
bool clua_tiff_write(FILE *file, clua_dataset *data, clua_error *error);

#endif
