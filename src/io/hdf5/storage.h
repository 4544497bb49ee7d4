/* Where a dataset's bytes lie, and whether they may be read. */
#ifndef CLUA_IO_HDF5_STORAGE_H
#define CLUA_IO_HDF5_STORAGE_H

#include "io/hdf5/values.h"

/* Fills in the source, for the part that the selectors choose. It refuses a dataset that lies in other files,
 * needs a plug-in, or promises more than the file holds. */
bool clua_hdf5_open_dataset(clua_hdf5_job *job, hid_t dataset, const clua_dataset *selectors,
                            clua_hdf5_source *source);

#endif
