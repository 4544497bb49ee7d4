/* The HDF5 library, and what the parts of its codec share. */
#ifndef CLUA_IO_HDF5_LIBRARY_H
#define CLUA_IO_HDF5_LIBRARY_H

#include "base/library.h"
#include "io/hdf5.h"

#define H5_USE_110_API
#include <hdf5.h>

/* Its constants would call into the library by name. */
#undef H5CHECK
#undef H5OPEN
#define H5CHECK
#define H5OPEN

/* clang-format off */
#define CLUA_HDF5_FUNCTIONS(X)                                                                               \
    X(H5open) X(H5Eget_auto2) X(H5Eset_auto2) X(H5Ewalk2) X(H5PLget_loading_state) X(H5PLset_loading_state)  \
    X(H5Idec_ref) X(H5Zfilter_avail) X(H5Fopen) X(H5Fcreate) X(H5Fflush) X(H5Fget_file_image)                \
    X(H5Fget_vfd_handle) X(H5Oopen) X(H5Oget_info2) X(H5Literate) X(H5Gcreate2) X(H5Aiterate2) X(H5Aopen)    \
    X(H5Acreate2) X(H5Aget_space) X(H5Aget_type) X(H5Aread) X(H5Awrite) X(H5Dcreate2) \
    X(H5Dget_space) X(H5Dget_type) X(H5Dget_create_plist) X(H5Dget_offset) X(H5Dget_storage_size) X(H5Dread) \
    X(H5Dwrite) X(H5Dvlen_reclaim) X(H5Screate_simple) X(H5Sget_simple_extent_type)                          \
    X(H5Sget_simple_extent_ndims) X(H5Sget_simple_extent_dims) X(H5Sselect_hyperslab) X(H5Pcreate)           \
    X(H5Pset_fapl_stdio) X(H5Pset_fapl_core) X(H5Pset_file_locking) X(H5Pset_libver_bounds)                  \
    X(H5Pset_elink_cb) X(H5Pset_vlen_mem_manager) X(H5Pget_layout) X(H5Pget_external_count) X(H5Pget_chunk)  \
    X(H5Pget_nfilters) X(H5Pget_filter2) X(H5Tcopy) X(H5Tcreate) X(H5Tinsert) X(H5Tarray_create2)            \
    X(H5Tenum_create) X(H5Tenum_insert) X(H5Tget_class) X(H5Tget_size) X(H5Tget_sign) X(H5Tget_ebias)        \
    X(H5Tget_super) X(H5Tget_native_type) X(H5Tget_nmembers) X(H5Tget_member_index) X(H5Tget_member_name)    \
    X(H5Tget_member_type) X(H5Tget_array_ndims) X(H5Tget_array_dims2) X(H5Tis_variable_str) X(H5Tset_size)   \
    X(H5Tset_sign) X(H5Tset_fields) X(H5Tset_ebias) X(H5Tset_cset) X(H5Tset_strpad) X(H5free_memory)         \
    X(H5T_STD_I64LE_g) X(H5T_IEEE_F32LE_g) X(H5T_IEEE_F64LE_g) X(H5T_C_S1_g) X(H5P_CLS_FILE_ACCESS_ID_g)     \
    X(H5P_CLS_LINK_ACCESS_ID_g) X(H5P_CLS_DATASET_XFER_ID_g) X(H5E_TRUNCATED_g) X(H5E_CANTOPENFILE_g)
/* clang-format on */
CLUA_LIBRARY_DECLARE(hdf5, CLUA_HDF5_FUNCTIONS);

/* One reading or writing. The first failure sticks: later calls may run, on handles that are not valid. */
typedef struct {
    clua_input *input; /* of a file that is read */
    clua_error *error;
    bool has_failed;
    bool is_foreign; /* the failure is only that an object has no counterpart here */
    hid_t handles[2 * CLUA_HDF5_DEEPEST + 64];
    int held;
} clua_hdf5_job;

/* Calls `work` while this thread has the library to itself, which then prints nothing and loads no plug-in.
 * Closes the handles afterwards. */
bool clua_hdf5_run(clua_hdf5_job *job, bool (*work)(clua_hdf5_job *job, void *state), void *state);

/* Notes a call's failure, if its result is negative. False if there has been any. */
bool clua_hdf5_check(clua_hdf5_job *job, int64_t result);

/* The same for a call that gives a handle, which the job then owns. */
hid_t clua_hdf5_hold(clua_hdf5_job *job, hid_t handle);

/* Closes the handles that came after the job `held` that many. Returns `worked`. */
bool clua_hdf5_release(clua_hdf5_job *job, int held, bool worked);

/* Fails for an object that has no counterpart here. */
bool clua_hdf5_refuse(clua_hdf5_job *job, const char *reason);

/* Adds a member that `read` fills. If that is refused, the member is left out and all is well. */
typedef bool clua_hdf5_reader(clua_hdf5_job *job, void *state, clua_dataset *member);
bool clua_hdf5_add(clua_hdf5_job *job, clua_dataset *group, const char *name, clua_hdf5_reader *read,
                   void *state);

/* The type that h5py has for a dtype. */
hid_t clua_hdf5_type(clua_hdf5_job *job, clua_dtype dtype);

#endif
