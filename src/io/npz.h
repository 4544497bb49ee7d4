/* NumPy's .npz: a zip archive of .npy files, through libzip. Its dataset is a group of numbers and strings.
 */
#ifndef CLUA_IO_NPZ_H
#define CLUA_IO_NPZ_H

#include "io/output.h"

enum { CLUA_NPZ_LONGEST_NAME = 1000 }; /* of a member that is written */

/* First checks what the directory promises against the file and the limit. */
bool clua_npz_read(clua_input *input, clua_dataset *data, clua_error *error);

/* Stores the members without compression, in ZIP64 where their size needs it. */
bool clua_npz_write(FILE *file, clua_dataset *data, clua_error *error);

#endif
