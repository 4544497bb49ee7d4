/* MRC2014 and CCP4 maps: a header of 1024 bytes, an extended header, then sections of rows of columns.
 * A dataset's `header` is one string of both headers, the first in little-endian order. */
#ifndef CLUA_IO_MRC_H
#define CLUA_IO_MRC_H

#include "io/output.h"

/* Whether a file's first bytes are a map's. Old maps lack the signature, so plausible sizes count too. */
bool clua_mrc_recognize(const unsigned char *start, size_t size);

bool clua_mrc_read(clua_input *input, clua_dataset *data, clua_error *error);

/* Takes the geometry and labels from the header, which must be there, and works out the sizes, the mode and
 * the statistics. Bool and uint8 are widened in the dataset. */
bool clua_mrc_write(FILE *file, clua_dataset *data, clua_error *error);

#endif
