/* HDF5, through its library. Groups are groups, and so are records, by field. A header is the attributes. */
#ifndef CLUA_IO_HDF5_H
#define CLUA_IO_HDF5_H

#include "io/output.h"

enum { CLUA_HDF5_DEEPEST = 64 }; /* groups within groups */

/* The object at the option `dataset`, or the root. `slice` is a list of indices and ranges, as a script gives
 * them, and `header` asks for that. What lies in other files or has no counterpart here is left out of a
 * group, and refused if it is asked for. No plug-in is loaded. */
bool clua_hdf5_read(clua_input *input, clua_dataset *data, clua_error *error);

/* A group, with the header of each dataset in it. */
bool clua_hdf5_write(FILE *file, clua_dataset *data, clua_error *error);

#endif
