/* The part of a dataset or an attribute that is read. */
#ifndef CLUA_IO_HDF5_SELECTION_H
#define CLUA_IO_HDF5_SELECTION_H

#include "io/hdf5/library.h"

typedef struct {
    clua_shape whole, shape; /* the second has no axis where an index chose one position */
    hsize_t start[CLUA_MAX_AXES], step[CLUA_MAX_AXES], count[CLUA_MAX_AXES];
    bool backwards[CLUA_MAX_AXES]; /* which HDF5 cannot read */
} clua_hdf5_selection;

/* What the selectors, which may be NULL, choose of a dataspace. It selects that in the dataspace too. */
bool clua_hdf5_select(clua_hdf5_job *job, hid_t space, const clua_dataset *selectors,
                      clua_hdf5_selection *part);

/* Puts elements of `size` bytes, as they were read, in the order that was asked for. */
void clua_hdf5_reorder(const clua_hdf5_selection *part, void *elements, size_t size);

#endif
