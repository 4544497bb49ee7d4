/* FITS, through cfitsio. An image is numbers and a table a group of columns. A header is a group of keywords,
 * in which COMMENT and HISTORY are lists. */
#ifndef CLUA_IO_FITS_H
#define CLUA_IO_FITS_H

#include "io/output.h"

/* The unit that the option `hdu` names or numbers; else the first image with data, or the first table. Its
 * header is read if the option `header` is set. */
bool clua_fits_read(clua_input *input, clua_dataset *data, clua_error *error);

/* The header may have no keyword that describes the layout of the data. */
bool clua_fits_write(FILE *file, clua_dataset *data, clua_error *error);

/* The same, with an image in tiles that are compressed without loss, where cfitsio can do that. */
bool clua_fits_write_compressed(FILE *file, clua_dataset *data, clua_error *error);

#endif
