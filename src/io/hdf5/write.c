/* A tree of datasets as an HDF5 file. */
#include "io/hdf5/library.h"

#include "base/interrupt.h"

#include <stdlib.h>

static hid_t string_type(clua_hdf5_job *job) {
    hid_t type = clua_hdf5_hold(job, hdf5->H5Tcopy(*hdf5->H5T_C_S1_g));
    clua_hdf5_check(job, hdf5->H5Tset_size(type, H5T_VARIABLE));
    clua_hdf5_check(job, hdf5->H5Tset_cset(type, H5T_CSET_UTF8));
    return type;
}

static hid_t space_of(clua_hdf5_job *job, const clua_shape *shape) {
    hsize_t lengths[CLUA_MAX_AXES];
    for (int axis = 0; axis < shape->ndim; axis++) lengths[axis] = (hsize_t)shape->lengths[axis];
    return clua_hdf5_hold(job, hdf5->H5Screate_simple(shape->ndim, lengths, NULL));
}

/* Gives the new object, or a negative handle. */
static hid_t write_values(clua_hdf5_job *job, hid_t owner, const clua_dataset *data, bool as_attribute) {
    char **strings = NULL;
    if (data->form == CLUA_STRINGS && !(strings = clua_dataset_list_strings(data, job->error))) return -1;
    const void *values = strings ? (void *)strings : data->elements;
    hid_t type = strings ? string_type(job) : clua_hdf5_type(job, data->dtype),
          space = space_of(job, &data->shape);
    hid_t object = clua_hdf5_hold(
        job, as_attribute
                 ? hdf5->H5Acreate2(owner, data->name, type, space, H5P_DEFAULT, H5P_DEFAULT)
                 : hdf5->H5Dcreate2(owner, data->name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT));
    bool written = clua_hdf5_check(
        job, as_attribute ? hdf5->H5Awrite(object, type, values)
                          : hdf5->H5Dwrite(object, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values));
    free(strings);
    return written ? object : -1;
}

static bool write_content(clua_hdf5_job *job, hid_t object, const clua_dataset *data);

static bool write_member(clua_hdf5_job *job, hid_t owner, const clua_dataset *data, bool as_attribute) {
    int held = job->held;
    if (!clua_interrupt_check(job->error)) return false;
    hid_t object =
        data->form == CLUA_GROUP
            ? clua_hdf5_hold(job, hdf5->H5Gcreate2(owner, data->name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT))
            : write_values(job, owner, data, as_attribute);
    return clua_hdf5_release(job, held, object >= 0 && write_content(job, object, data)) ||
           clua_fail_within(job->error, data->name);
}

static bool write_content(clua_hdf5_job *job, hid_t object, const clua_dataset *data) {
    for (size_t k = 0; data->header && k < data->header->count; k++)
        if (!write_member(job, object, data->header->members[k], true)) return false;
    for (size_t k = 0; k < data->count; k++)
        if (!write_member(job, object, data->members[k], false)) return false;
    return true;
}

typedef struct {
    FILE *file;
    const clua_dataset *root;
} writer;

/* The library cannot close a file that it fails to write, so it makes this one in memory, under a name that
 * no file has. The format of version 1.8 is the first with large attributes. */
static bool write_file(clua_hdf5_job *job, void *state) {
    enum { GROWTH = 1 << 20 };
    const writer *self = state;
    hid_t access = clua_hdf5_hold(job, hdf5->H5Pcreate(*hdf5->H5P_CLS_FILE_ACCESS_ID_g));
    clua_hdf5_check(job, hdf5->H5Pset_fapl_core(access, GROWTH, false));
    if (!clua_hdf5_check(job, hdf5->H5Pset_libver_bounds(access, H5F_LIBVER_V18, H5F_LIBVER_V18)))
        return false;
    hid_t file = clua_hdf5_hold(job, hdf5->H5Fcreate("/dev/null/clua", H5F_ACC_TRUNC, H5P_DEFAULT, access));
    if (file < 0 || !write_content(job, file, self->root) ||
        !clua_hdf5_check(job, hdf5->H5Fflush(file, H5F_SCOPE_GLOBAL)))
        return false;
    void *bytes = NULL;
    ssize_t size = hdf5->H5Fget_file_image(file, NULL, 0);
    return clua_hdf5_check(job, size) &&
           clua_hdf5_check(job, hdf5->H5Fget_vfd_handle(file, access, &bytes)) &&
           clua_output_write(self->file, *(void **)bytes, (size_t)size, job->error);
}

bool clua_hdf5_write(FILE *file, clua_dataset *data, clua_error *error) {
    return clua_hdf5_run(&(clua_hdf5_job){.error = error}, write_file, &(writer){file, data});
}
