/* The objects of an HDF5 file, as a tree. */
#define _GNU_SOURCE /* for tdestroy */
#include "io/hdf5/storage.h"

#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>

/* An object that has been met, so that it is read once, however many names it has. */
typedef struct {
    haddr_t address;
    const clua_dataset *data;
    bool is_whole;
} visit;

typedef struct {
    clua_hdf5_job *job;
    clua_dataset *root;
    hid_t access; /* the properties for following links */
    void *visits;
    int depth;
} reader;

/* A group or an object with attributes, while its entries are gone through. */
typedef struct {
    reader *self;
    clua_dataset *data;
    hid_t owner;
    const char *name; /* of the current entry */
    H5L_type_t link;
} listing;

static const char OTHER_FILE[] = "it is an external link, to another file, which is not followed";

static int compare_visits(const void *a, const void *b) {
    haddr_t left = ((const visit *)a)->address, right = ((const visit *)b)->address;
    return (left > right) - (left < right);
}

static visit *note_visit(reader *self, haddr_t address, const clua_dataset *data) {
    visit *note = clua_allocate(sizeof *note, self->job->error);
    if (!note) return NULL;
    *note = (visit){address, data, false};
    if (tsearch(note, &self->visits, compare_visits)) return note;
    free(note);
    clua_error_set(self->job->error, true, "out of host memory for the list of objects");
    return NULL;
}

static bool read_object(reader *self, hid_t object, const clua_dataset *selectors, clua_dataset *data);

/* A soft link may lead nowhere. */
static bool read_link(clua_hdf5_job *job, void *state, clua_dataset *data) {
    const listing *group = state;
    if (group->link != H5L_TYPE_HARD && group->link != H5L_TYPE_SOFT)
        return clua_hdf5_refuse(job, OTHER_FILE);
    hid_t object = hdf5->H5Oopen(group->owner, group->name, group->self->access);
    if (object < 0 && group->link == H5L_TYPE_SOFT) return clua_hdf5_refuse(job, "the link leads nowhere");
    return clua_hdf5_hold(job, object) >= 0 && read_object(group->self, object, NULL, data);
}

static herr_t on_link(hid_t owner, const char *name, const H5L_info_t *link, void *state) {
    listing *group = state;
    group->owner = owner, group->name = name, group->link = link->type;
    return clua_hdf5_add(group->self->job, group->data, name, read_link, group) ? 0 : -1;
}

static bool read_group(reader *self, hid_t group, haddr_t address, clua_dataset *data) {
    if (self->depth == CLUA_HDF5_DEEPEST)
        return clua_fail(self->job->error, "groups lie more than %d deep, which is the limit",
                         CLUA_HDF5_DEEPEST);
    data->form = CLUA_GROUP;
    visit *note = note_visit(self, address, data);
    if (!note) return false;
    self->depth++;
    herr_t result =
        hdf5->H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, NULL, on_link, &(listing){self, .data = data});
    self->depth--;
    return note->is_whole = clua_hdf5_check(self->job, result);
}

static bool read_dataset(reader *self, hid_t dataset, haddr_t address, const clua_dataset *selectors,
                         clua_dataset *data) {
    clua_hdf5_source source;
    if (!clua_hdf5_open_dataset(self->job, dataset, selectors, &source) ||
        !clua_hdf5_read_values(self->job, &source, data))
        return false;
    visit *note = note_visit(self, address, data);
    if (note) note->is_whole = true;
    return note != NULL;
}

static bool read_object(reader *self, hid_t object, const clua_dataset *selectors, clua_dataset *data) {
    H5O_info_t about;
    if (!clua_hdf5_check(self->job, hdf5->H5Oget_info2(object, &about, H5O_INFO_BASIC))) return false;
    visit *const *earlier = tfind(&(visit){.address = about.addr}, &self->visits, compare_visits);
    if (earlier) {
        data->form = CLUA_LINK;
        data->original = (*earlier)->data;
        return (*earlier)->is_whole || clua_hdf5_refuse(self->job, "it is a link to a group that holds it");
    }
    if (about.type == H5O_TYPE_DATASET) return read_dataset(self, object, about.addr, selectors, data);
    if (about.type != H5O_TYPE_GROUP) return clua_hdf5_refuse(self->job, "it is a type, with no values");
    return selectors ? clua_fail(self->job->error, "it is a group, which has no slice")
                     : read_group(self, object, about.addr, data);
}

static bool read_attribute(clua_hdf5_job *job, void *state, clua_dataset *data) {
    const listing *list = state;
    clua_hdf5_source source = {clua_hdf5_hold(job, hdf5->H5Aopen(list->owner, list->name, H5P_DEFAULT)),
                               .is_attribute = true};
    source.type = clua_hdf5_hold(job, hdf5->H5Aget_type(source.object));
    source.space = clua_hdf5_hold(job, hdf5->H5Aget_space(source.object));
    return clua_hdf5_select(job, source.space, NULL, &source.part) &&
           clua_hdf5_read_values(job, &source, data);
}

static herr_t on_attribute(hid_t owner, const char *name, const H5A_info_t *about, void *state) {
    (void)about;
    listing *list = state;
    list->owner = owner, list->name = name;
    return clua_hdf5_add(list->self->job, list->data, name, read_attribute, list) ? 0 : -1;
}

static bool read_header(reader *self, hid_t object) {
    listing list = {self, .data = clua_dataset_add_header(self->root, CLUA_GROUP, self->job->error)};
    return list.data && clua_hdf5_check(self->job, hdf5->H5Aiterate2(object, H5_INDEX_NAME, H5_ITER_NATIVE,
                                                                     NULL, on_attribute, &list));
}

/* HDF5 asks this before it opens a file for a link, also on the way along a path. */
static herr_t on_external_link(const char *file, const char *group, const char *other_file,
                               const char *object, unsigned *flags, hid_t access, void *state) {
    (void)file, (void)group, (void)other_file, (void)object, (void)flags, (void)access;
    clua_hdf5_refuse(state, OTHER_FILE);
    return -1;
}

/* The default driver explains its failures best, but looks for a file's real name, which a temporary copy
 * does not have. A lock would keep out whoever is writing the file. */
static hid_t open_file(clua_hdf5_job *job) {
    hid_t access = clua_hdf5_hold(job, hdf5->H5Pcreate(*hdf5->H5P_CLS_FILE_ACCESS_ID_g));
    struct stat status;
    if (fstat(fileno(job->input->source), &status) != 0 || status.st_nlink == 0)
        clua_hdf5_check(job, hdf5->H5Pset_fapl_stdio(access));
    clua_hdf5_check(job, hdf5->H5Pset_file_locking(access, false, true));
    return clua_hdf5_hold(job, hdf5->H5Fopen(clua_input_alias(job->input).text, H5F_ACC_RDONLY, access));
}

static bool read_file(clua_hdf5_job *job, void *state) {
    reader *self = state;
    const clua_dataset *options = job->input->options;
    const char *path = clua_dataset_string(options, "dataset", NULL);
    hid_t file = open_file(job);
    self->access = clua_hdf5_hold(job, hdf5->H5Pcreate(*hdf5->H5P_CLS_LINK_ACCESS_ID_g));
    if (!clua_hdf5_check(job, hdf5->H5Pset_elink_cb(self->access, on_external_link, job))) return false;
    hid_t object = hdf5->H5Oopen(file, path ? path : "/", self->access);
    bool read = !job->is_foreign && clua_hdf5_hold(job, object) >= 0 &&
                read_object(self, object, clua_dataset_find(options, "slice"), self->root) &&
                (!clua_dataset_integer(options, "header", false) || read_header(self, object));
    return read || (path && clua_fail_within(job->error, path));
}

bool clua_hdf5_read(clua_input *input, clua_dataset *data, clua_error *error) {
    clua_hdf5_job job = {.input = input, .error = error};
    reader self = {.job = &job, .root = data};
    bool read = clua_hdf5_run(&job, read_file, &self);
    tdestroy(self.visits, free);
    return read;
}
