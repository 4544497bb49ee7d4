/* PNG and JPEG, as arrays of shape (height, width) or (height, width, channels). */
#ifndef CLUA_IO_PICTURE_H
#define CLUA_IO_PICTURE_H

#include "io/output.h"

/* uint8, or uint16 from 16 bits. Palettes are expanded, and 1 to 4 bits of grey scaled to 0..255. */
bool clua_png_read(clua_input *input, clua_dataset *data, clua_error *error);

/* uint8: grey, or RGB from any colour space. */
bool clua_jpeg_read(clua_input *input, clua_dataset *data, clua_error *error);

/* Both may change the dataset, as clua_picture_prepare does. */
bool clua_png_write(FILE *file, clua_dataset *data, clua_error *error);
bool clua_jpeg_write(FILE *file, clua_dataset *data, clua_error *error);

/* The rest is what the two codecs share. */

typedef struct {
    int64_t height, width;
    int channels;
} clua_picture;

/* Refuses a picture of more than 2^30 pixels or `limit` bytes. The dataset has its dtype already. */
bool clua_picture_allocate(clua_picture picture, clua_dataset *data, uint64_t limit, clua_error *error);

/* Checks the shape, and turns any dtype but uint16 into uint8: bools and floats are scaled from 0..1, and
 * integers must fit. */
bool clua_picture_prepare(clua_dataset *data, int longest_side, clua_picture *picture, clua_error *error);

static inline unsigned char *clua_picture_row(clua_picture picture, const clua_dataset *data, int64_t row) {
    return clua_dataset_element(data, (size_t)(row * picture.width * picture.channels));
}

#endif
