#include "io/hdf5/library.h"

#include "base/interrupt.h"

#include <pthread.h>
#include <string.h>

CLUA_LIBRARY_DEFINE(hdf5, CLUA_HDF5_FILE, CLUA_HDF5_PACKAGE, CLUA_HDF5_FUNCTIONS);

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The two settings are the process's, so a host that uses HDF5 itself gets its own back. But a damaged file
 * can leave the library unable to close, which it would print at exit, so after a failure it stays quiet. */
bool clua_hdf5_run(clua_hdf5_job *job, bool (*work)(clua_hdf5_job *job, void *state), void *state) {
    if (!clua_library_load(&hdf5_library, job->error)) return false;
    H5E_auto2_t printer = NULL;
    void *printer_state = NULL;
    unsigned plugins = 0;
    pthread_mutex_lock(&lock);
    hdf5->H5open();
    hdf5->H5Eget_auto2(H5E_DEFAULT, &printer, &printer_state);
    hdf5->H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    hdf5->H5PLget_loading_state(&plugins);
    bool worked = clua_hdf5_check(job, hdf5->H5PLset_loading_state(0)) && work(job, state);
    clua_hdf5_release(job, 0, worked);
    hdf5->H5PLset_loading_state(plugins);
    if (!job->has_failed) hdf5->H5Eset_auto2(H5E_DEFAULT, printer, printer_state);
    pthread_mutex_unlock(&lock);
    return worked;
}

/* The innermost account is the cause. */
static herr_t report(unsigned depth, const H5E_error2_t *account, void *error) {
    if (depth > 0 || !account->desc) return 0;
    bool may_be_cut =
        account->min_num == *hdf5->H5E_TRUNCATED_g || account->min_num == *hdf5->H5E_CANTOPENFILE_g;
    clua_error_set(error, false, "%sHDF5 reports: %s", may_be_cut ? "the file is cut off or damaged: " : "",
                   account->desc);
    return 0;
}

bool clua_hdf5_check(clua_hdf5_job *job, int64_t result) {
    if (result < 0 && !job->has_failed) {
        job->has_failed = true;
        clua_error_set(job->error, false, "HDF5 reports damage");
        hdf5->H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, report, job->error);
    }
    return !job->has_failed;
}

hid_t clua_hdf5_hold(clua_hdf5_job *job, hid_t handle) {
    clua_hdf5_check(job, handle);
    if (handle >= 0) job->handles[job->held++] = handle;
    return handle;
}

bool clua_hdf5_release(clua_hdf5_job *job, int held, bool worked) {
    while (job->held > held) hdf5->H5Idec_ref(job->handles[--job->held]);
    return worked;
}

bool clua_hdf5_refuse(clua_hdf5_job *job, const char *reason) {
    if (job->has_failed) return false;
    job->is_foreign = true;
    return clua_fail(job->error, "%s", reason);
}

bool clua_hdf5_add(clua_hdf5_job *job, clua_dataset *group, const char *name, clua_hdf5_reader *read,
                   void *state) {
    int held = job->held;
    clua_dataset *member = NULL;
    if (clua_interrupt_check(job->error) && clua_input_reserve(job->input, 1, sizeof *member, job->error))
        member = clua_dataset_add(group, name, CLUA_NUMBERS, job->error);
    if (member && clua_hdf5_release(job, held, read(job, state, member))) return true;
    if (member && job->is_foreign) {
        clua_dataset_remove_last(group);
        job->is_foreign = job->has_failed = false;
        return true;
    }
    job->has_failed = true;
    return clua_fail_within(job->error, name);
}

static hid_t copy(clua_hdf5_job *job, const hid_t *type) {
    return clua_hdf5_hold(job, hdf5->H5Tcopy(*type));
}

static hid_t integer_type(clua_hdf5_job *job, size_t size, bool is_signed) {
    hid_t type = copy(job, hdf5->H5T_STD_I64LE_g);
    clua_hdf5_check(job, hdf5->H5Tset_size(type, size));
    clua_hdf5_check(job, hdf5->H5Tset_sign(type, is_signed ? H5T_SGN_2 : H5T_SGN_NONE));
    return type;
}

static hid_t bool_type(clua_hdf5_job *job) {
    hid_t type = clua_hdf5_hold(job, hdf5->H5Tenum_create(integer_type(job, 1, true)));
    clua_hdf5_check(job, hdf5->H5Tenum_insert(type, "FALSE", &(int8_t){0}));
    clua_hdf5_check(job, hdf5->H5Tenum_insert(type, "TRUE", &(int8_t){1}));
    return type;
}

static hid_t float_type(clua_hdf5_job *job, size_t size) {
    hid_t type = copy(job, size == 8 ? hdf5->H5T_IEEE_F64LE_g : hdf5->H5T_IEEE_F32LE_g);
    if (size > 2) return type;
    clua_hdf5_check(job, hdf5->H5Tset_fields(type, 15, 10, 5, 0, 10));
    clua_hdf5_check(job, hdf5->H5Tset_size(type, 2));
    clua_hdf5_check(job, hdf5->H5Tset_ebias(type, 15));
    return type;
}

static hid_t complex_type(clua_hdf5_job *job, size_t size) {
    hid_t part = float_type(job, size / 2), type = clua_hdf5_hold(job, hdf5->H5Tcreate(H5T_COMPOUND, size));
    clua_hdf5_check(job, hdf5->H5Tinsert(type, "r", 0, part));
    clua_hdf5_check(job, hdf5->H5Tinsert(type, "i", size / 2, part));
    return type;
}

hid_t clua_hdf5_type(clua_hdf5_job *job, clua_dtype dtype) {
    const clua_dtype_info *info = &clua_dtypes[dtype];
    switch (info->kind) {
    case CLUA_KIND_BOOL: return bool_type(job);
    case CLUA_KIND_FLOAT: return float_type(job, info->size);
    case CLUA_KIND_COMPLEX: return complex_type(job, info->size);
    default: return integer_type(job, info->size, info->kind == CLUA_KIND_SIGNED);
    }
}
