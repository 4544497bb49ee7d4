#include "io/hdf5/storage.h"

#include <inttypes.h>

static bool check_filters(clua_hdf5_job *job, hid_t properties) {
    for (int k = 0, count = hdf5->H5Pget_nfilters(properties); k < count; k++) {
        char name[40] = "";
        H5Z_filter_t filter =
            hdf5->H5Pget_filter2(properties, (unsigned)k, NULL, &(size_t){0}, NULL, sizeof name, name, NULL);
        if (!clua_hdf5_check(job, filter)) return false;
        if (hdf5->H5Zfilter_avail(filter) <= 0)
            return clua_fail(job->error,
                             "it is compressed by filter %d (%.39s), and no plug-in is loaded: "
                             "repack it with gzip",
                             filter, name);
    }
    return true;
}

/* A chunk is expanded whole, whatever part of it is wanted. */
static bool check_chunks(clua_hdf5_job *job, hid_t properties, const clua_hdf5_source *source) {
    hsize_t lengths[CLUA_MAX_AXES];
    int ndim = hdf5->H5Pget_chunk(properties, CLUA_MAX_AXES, lengths);
    if (!clua_hdf5_check(job, ndim)) return false;
    if (ndim != source->part.whole.ndim) return clua_fail(job->error, "its chunks do not have its axes");
    double size = (double)hdf5->H5Tget_size(source->type);
    for (int axis = 0; axis < ndim; axis++) size *= (double)lengths[axis];
    if (size > (double)job->input->limit)
        return clua_fail(job->error, "a chunk takes %.0f bytes, and the memory limit leaves %" PRIu64, size,
                         job->input->limit);
    return check_filters(job, properties);
}

/* A dataset that was never written has no bytes, and is all its fill value. In memory, a reference to a
 * string is no longer than in the file. */
static bool check_extent(clua_hdf5_job *job, H5D_layout_t layout, const clua_hdf5_source *source) {
    double needed = (double)clua_shape_size(&source->part.whole) * (double)hdf5->H5Tget_size(source->type);
    double stored = (double)hdf5->H5Dget_storage_size(source->object);
    if (layout == H5D_CONTIGUOUS && stored == 0) return true;
    haddr_t offset = layout == H5D_CONTIGUOUS ? hdf5->H5Dget_offset(source->object) : 0;
    return (needed <= stored && (double)offset + needed <= (double)job->input->size) ||
           clua_fail(job->error, "it promises shape %s, more than the file holds",
                     clua_shape_format(&source->part.whole).text);
}

/* Even to give its shape, a virtual dataset would open its sources. */
bool clua_hdf5_open_dataset(clua_hdf5_job *job, hid_t dataset, const clua_dataset *selectors,
                            clua_hdf5_source *source) {
    hid_t properties = clua_hdf5_hold(job, hdf5->H5Dget_create_plist(dataset));
    H5D_layout_t layout = hdf5->H5Pget_layout(properties);
    if (!clua_hdf5_check(job, layout)) return false;
    if (layout == H5D_VIRTUAL)
        return clua_hdf5_refuse(job, "it is a virtual dataset, whose sources are not read");
    if (hdf5->H5Pget_external_count(properties) != 0)
        return clua_hdf5_refuse(job, "it has external storage, in other files, which are not read");
    *source = (clua_hdf5_source){.object = dataset};
    source->type = clua_hdf5_hold(job, hdf5->H5Dget_type(dataset));
    source->space = clua_hdf5_hold(job, hdf5->H5Dget_space(dataset));
    return clua_hdf5_select(job, source->space, selectors, &source->part) &&
           (layout == H5D_CHUNKED ? check_chunks(job, properties, source)
                                  : check_extent(job, layout, source));
}
