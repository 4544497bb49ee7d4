/* The values of a dataset or an attribute. */
#ifndef CLUA_IO_HDF5_VALUES_H
#define CLUA_IO_HDF5_VALUES_H

#include "io/hdf5/selection.h"

typedef struct {
    hid_t object, type, space;
    bool is_attribute;
    clua_hdf5_selection part;
} clua_hdf5_source;

/* Numbers, strings, or for records a group of those. */
bool clua_hdf5_read_values(clua_hdf5_job *job, const clua_hdf5_source *source, clua_dataset *data);

#endif
