#include "io/hdf5/selection.h"

#include <inttypes.h>

static int64_t resolve(int64_t index, int64_t length) {
    return index < 0 ? index + length + 1 : index;
}

static bool check_index(int64_t index, int axis, int64_t length, clua_error *error) {
    return (resolve(index, length) >= 1 && resolve(index, length) <= length) ||
           clua_fail(error, "%" PRId64 " is out of range for axis %d of length %" PRId64 "%s", index,
                     axis + 1, length, index == 0 ? ": indices count from 1" : "");
}

/* As a script's indexing does it. */
static bool select_range(clua_hdf5_selection *part, int axis, int64_t lo, int64_t hi, int64_t step,
                         clua_error *error) {
    int64_t length = part->whole.lengths[axis], first = resolve(lo, length), last = resolve(hi, length);
    if (step > 0 ? first > last : first < last) return true;
    if (!check_index(lo, axis, length, error) || !check_index(hi, axis, length, error)) return false;
    int64_t steps = (last - first) / step;
    part->count[axis] = (hsize_t)steps + 1;
    part->start[axis] = (hsize_t)(step > 0 ? first : first + steps * step) - 1;
    part->step[axis] = steps ? (hsize_t)(step > 0 ? step : -step) : 1;
    part->backwards[axis] = step < 0;
    return true;
}

static int64_t entry(const clua_dataset *range, size_t position, int64_t otherwise) {
    return range && position < range->count ? clua_dataset_value(range->members[position], 0).integer
                                            : otherwise;
}

static bool select_axis(clua_hdf5_selection *part, int axis, const clua_dataset *selector,
                        clua_error *error) {
    part->step[axis] = 1;
    if (selector && selector->form == CLUA_NUMBERS) {
        int64_t index = clua_dataset_value(selector, 0).integer;
        return select_range(part, axis, index, index, 1, error);
    }
    if (!select_range(part, axis, entry(selector, 0, 1), entry(selector, 1, -1), entry(selector, 2, 1),
                      error))
        return false;
    part->shape.lengths[part->shape.ndim++] = (int64_t)part->count[axis];
    return true;
}

static bool measure(clua_hdf5_job *job, hid_t space, clua_shape *shape) {
    hsize_t lengths[CLUA_MAX_AXES];
    if (!clua_hdf5_check(job, shape->ndim = hdf5->H5Sget_simple_extent_ndims(space))) return false;
    if (hdf5->H5Sget_simple_extent_type(space) == H5S_NULL) return clua_hdf5_refuse(job, "it has no value");
    if (shape->ndim > CLUA_MAX_AXES) return clua_hdf5_refuse(job, CLUA_TOO_MANY_AXES);
    if (!clua_hdf5_check(job, hdf5->H5Sget_simple_extent_dims(space, lengths, NULL))) return false;
    for (int axis = 0; axis < shape->ndim; axis++) shape->lengths[axis] = (int64_t)lengths[axis];
    return clua_shape_check(shape, job->error);
}

bool clua_hdf5_select(clua_hdf5_job *job, hid_t space, const clua_dataset *selectors,
                      clua_hdf5_selection *part) {
    *part = (clua_hdf5_selection){0};
    if (!measure(job, space, &part->whole)) return false;
    size_t given = selectors ? selectors->count : 0;
    if (given > (size_t)part->whole.ndim)
        return clua_fail(job->error, "%zu indices are too many for shape %s", given,
                         clua_shape_format(&part->whole).text);
    for (int axis = 0; axis < part->whole.ndim; axis++)
        if (!select_axis(part, axis, (size_t)axis < given ? selectors->members[axis] : NULL, job->error))
            return false;
    return !given || clua_hdf5_check(job, hdf5->H5Sselect_hyperslab(space, H5S_SELECT_SET, part->start,
                                                                    part->step, part->count, NULL));
}

/* Reverses the order of `count` blocks of `size` bytes. */
static void reverse(unsigned char *first, size_t count, size_t size) {
    for (unsigned char *last = first + (count - 1) * size; first < last; first += size, last -= size)
        for (size_t k = 0; k < size; k++) {
            unsigned char byte = first[k];
            first[k] = last[k], last[k] = byte;
        }
}

void clua_hdf5_reorder(const clua_hdf5_selection *part, void *elements, size_t size) {
    size_t total = (size_t)clua_shape_size(&part->shape) * size;
    for (int axis = part->whole.ndim - 1; axis >= 0; size *= part->count[axis--])
        for (size_t at = 0; part->backwards[axis] && at < total; at += size * part->count[axis])
            reverse((unsigned char *)elements + at, part->count[axis], size);
}
