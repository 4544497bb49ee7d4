#include "io/hdf5/values.h"

#include <stdlib.h>
#include <string.h>

/* What is read of each element: all of it, or one field of a record. */
typedef struct {
    const clua_hdf5_source *source;
    const char *name; /* of the field, or NULL */
    hid_t type;       /* in the file */
    int ndim;         /* if that is an array type, whose axes follow the dataset's */
    hsize_t lengths[CLUA_MAX_AXES];
} field;

static bool has_members(hid_t type, const char *first, const char *second) {
    return hdf5->H5Tget_nmembers(type) == 2 && hdf5->H5Tget_member_index(type, first) >= 0 &&
           hdf5->H5Tget_member_index(type, second) >= 0;
}

static bool is_complex(clua_hdf5_job *job, hid_t type) {
    return hdf5->H5Tget_class(type) == H5T_COMPOUND && has_members(type, "r", "i") &&
           hdf5->H5Tget_class(clua_hdf5_hold(job, hdf5->H5Tget_member_type(type, 0))) == H5T_FLOAT;
}

/* Other floats, such as long doubles, become the nearest dtype. */
static clua_dtype float_dtype(hid_t type) {
    size_t size = hdf5->H5Tget_size(type);
    return size == 2 && hdf5->H5Tget_ebias(type) == 15 ? CLUA_FLOAT16
           : size <= 4                                 ? CLUA_FLOAT32
                                                       : CLUA_FLOAT64;
}

/* Gives the type to read numbers as, or a negative one. */
static hid_t choose_dtype(clua_hdf5_job *job, hid_t type, clua_dtype *dtype) {
    H5T_class_t class = hdf5->H5Tget_class(type);
    if (class == H5T_FLOAT) return clua_hdf5_type(job, *dtype = float_dtype(type));
    if (is_complex(job, type))
        return clua_hdf5_type(job, *dtype = hdf5->H5Tget_size(type) <= 8 ? CLUA_COMPLEX64 : CLUA_COMPLEX128);
    if (class == H5T_ENUM && has_members(type, "FALSE", "TRUE"))
        return clua_hdf5_type(job, *dtype = CLUA_BOOL);
    if (class != H5T_INTEGER && class != H5T_ENUM && class != H5T_BITFIELD) return -1;
    hid_t native = clua_hdf5_hold(job, hdf5->H5Tget_native_type(type, H5T_DIR_ASCEND));
    bool is_signed = class != H5T_BITFIELD && hdf5->H5Tget_sign(native) == H5T_SGN_2;
    clua_dtype found =
        clua_dtype_find(is_signed ? CLUA_KIND_SIGNED : CLUA_KIND_UNSIGNED, hdf5->H5Tget_size(native));
    if (found == CLUA_DTYPES) return -1;
    *dtype = found;
    return native;
}

/* The type in memory of what is read of one element, if its values have the type `value`. */
static hid_t wrap(clua_hdf5_job *job, const field *self, hid_t value) {
    if (self->ndim)
        value = clua_hdf5_hold(job, hdf5->H5Tarray_create2(value, (unsigned)self->ndim, self->lengths));
    if (!self->name) return value;
    hid_t record = clua_hdf5_hold(job, hdf5->H5Tcreate(H5T_COMPOUND, hdf5->H5Tget_size(value)));
    clua_hdf5_check(job, hdf5->H5Tinsert(record, self->name, 0, value));
    return record;
}

/* `transfer` is a list of properties, which only datasets take. */
static bool fetch(clua_hdf5_job *job, const clua_hdf5_source *source, hid_t type, hid_t transfer,
                  void *elements) {
    const clua_hdf5_selection *part = &source->part;
    if (job->has_failed || clua_shape_size(&part->shape) == 0) return !job->has_failed;
    if (source->is_attribute) return clua_hdf5_check(job, hdf5->H5Aread(source->object, type, elements));
    hid_t room = clua_hdf5_hold(job, hdf5->H5Screate_simple(part->whole.ndim, part->count, NULL));
    if (!clua_hdf5_check(job, hdf5->H5Dread(source->object, type, room, source->space, transfer, elements)))
        return false;
    clua_hdf5_reorder(part, elements, hdf5->H5Tget_size(type));
    return true;
}

static bool read_numbers(clua_hdf5_job *job, const field *self, hid_t type, clua_dataset *data) {
    hid_t value = choose_dtype(job, type, &data->dtype);
    if (value < 0) return clua_hdf5_refuse(job, "its type has no counterpart here");
    if (!clua_input_allocate(job->input, data, job->error) ||
        !fetch(job, self->source, wrap(job, self, value), H5P_DEFAULT, data->elements))
        return false;
    clua_dataset_normalize_bools(data);
    return true;
}

/* Strings of varying length take their memory here, so that it counts against the limit. */
typedef struct piece {
    struct piece *older;
    char bytes[];
} piece;

typedef struct {
    clua_hdf5_job *job;
    piece *newest;
} heap;

static void *take_piece(size_t size, void *state) {
    heap *self = state;
    clua_hdf5_job *job = self->job;
    piece *next = NULL;
    if (clua_input_reserve(job->input, 1, size, job->error))
        next = clua_allocate(sizeof *next + size, job->error);
    job->has_failed |= !next;
    if (!next) return NULL;
    next->older = self->newest;
    self->newest = next;
    return next->bytes;
}

static void keep_piece(void *bytes, void *state) {
    (void)bytes, (void)state;
}

/* `cells` are pointers if `width` is 0. */
static bool append_all(const void *cells, size_t width, clua_dataset *data, clua_error *error) {
    clua_shape shape = data->shape;
    bool appended = true;
    for (size_t k = 0, count = clua_dataset_count(data); appended && k < count; k++) {
        const char *string = width ? (const char *)cells + k * width : ((char *const *)cells)[k];
        if (!string) string = "";
        appended = clua_dataset_append(data, string, width ? width : strlen(string), error);
    }
    data->shape = shape;
    return appended;
}

static bool read_varying(clua_hdf5_job *job, const field *self, hid_t type, void *cells, clua_dataset *data) {
    const clua_hdf5_source *source = self->source;
    heap strings = {job, NULL};
    hid_t transfer = clua_hdf5_hold(job, hdf5->H5Pcreate(*hdf5->H5P_CLS_DATASET_XFER_ID_g));
    clua_hdf5_check(job, hdf5->H5Pset_vlen_mem_manager(transfer, take_piece, &strings, keep_piece, NULL));
    bool fetched = fetch(job, source, type, transfer, cells);
    bool read = fetched && append_all(cells, 0, data, job->error);
    if (fetched && source->is_attribute) hdf5->H5Dvlen_reclaim(type, source->space, H5P_DEFAULT, cells);
    for (piece *next; (next = strings.newest); free(next)) strings.newest = next->older;
    return read;
}

static bool read_strings(clua_hdf5_job *job, const field *self, hid_t type, clua_dataset *data) {
    bool varies = hdf5->H5Tis_variable_str(type) > 0;
    hid_t value = clua_hdf5_hold(job, hdf5->H5Tcopy(type));
    if (!varies) clua_hdf5_check(job, hdf5->H5Tset_strpad(value, H5T_STR_NULLPAD));
    size_t count = clua_dataset_count(data), width = hdf5->H5Tget_size(value);
    if (!clua_hdf5_check(job, width ? 0 : -1) ||
        !clua_input_reserve(job->input, count, width + CLUA_STRING_OVERHEAD, job->error))
        return false;
    void *cells = clua_allocate(count * width, job->error);
    data->form = CLUA_STRINGS;
    bool read = cells && (varies ? read_varying(job, self, wrap(job, self, value), cells, data)
                                 : fetch(job, self->source, wrap(job, self, value), H5P_DEFAULT, cells) &&
                                       append_all(cells, width, data, job->error));
    free(cells);
    return read;
}

static bool read_field(clua_hdf5_job *job, void *state, clua_dataset *data) {
    field *self = state;
    hid_t type = self->type;
    clua_shape *shape = &data->shape;
    *shape = self->source->part.shape;
    if (hdf5->H5Tget_class(type) == H5T_ARRAY) {
        if (!clua_hdf5_check(job, self->ndim = hdf5->H5Tget_array_ndims(type))) return false;
        if (shape->ndim + self->ndim > CLUA_MAX_AXES) return clua_hdf5_refuse(job, CLUA_TOO_MANY_AXES);
        hdf5->H5Tget_array_dims2(type, self->lengths);
        for (int axis = 0; axis < self->ndim; axis++)
            shape->lengths[shape->ndim++] = (int64_t)self->lengths[axis];
        type = clua_hdf5_hold(job, hdf5->H5Tget_super(type));
    }
    if (job->has_failed || !clua_shape_check(shape, job->error)) return false;
    return (hdf5->H5Tget_class(type) == H5T_STRING ? read_strings : read_numbers)(job, self, type, data);
}

static bool add_field(clua_hdf5_job *job, const clua_hdf5_source *source, unsigned number,
                      clua_dataset *group) {
    int held = job->held;
    char *name = hdf5->H5Tget_member_name(source->type, number);
    field self = {source, name, .type = clua_hdf5_hold(job, hdf5->H5Tget_member_type(source->type, number))};
    bool added = clua_hdf5_check(job, name ? 0 : -1) && clua_hdf5_add(job, group, name, read_field, &self);
    hdf5->H5free_memory(name);
    return clua_hdf5_release(job, held, added);
}

bool clua_hdf5_read_values(clua_hdf5_job *job, const clua_hdf5_source *source, clua_dataset *data) {
    if (hdf5->H5Tget_class(source->type) != H5T_COMPOUND || is_complex(job, source->type))
        return read_field(job, &(field){source, .type = source->type}, data);
    data->form = CLUA_GROUP;
    for (int k = 0, count = hdf5->H5Tget_nmembers(source->type); k < count; k++)
        if (!add_field(job, source, (unsigned)k, data)) return false;
    return true;
}
