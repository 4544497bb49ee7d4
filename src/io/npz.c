#include "io/npz.h"

#include "base/interrupt.h"
#include "io/npy.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

typedef struct {
    zip_t *zip;
    FILE *file;
    uint64_t size; /* of what there is to read */
    zip_error_t fault;
} archive;

static bool fail_zip(zip_error_t *fault, clua_error *error) {
    clua_error_set(error, zip_error_code_zip(fault) == ZIP_ER_MEMORY, "libzip reports: %s",
                   zip_error_strerror(fault));
    return false;
}

static zip_int64_t result_of(archive *self, bool worked, int code, zip_int64_t result) {
    if (!worked) zip_error_set(&self->fault, code, errno);
    return worked ? result : -1;
}

static zip_int64_t seek(archive *self, const zip_source_args_seek_t *to) {
    return result_of(self, fseeko(self->file, to->offset, to->whence) == 0, ZIP_ER_SEEK, 0);
}

static zip_int64_t report_size(const archive *self, zip_stat_t *status) {
    zip_stat_init(status);
    status->size = self->size;
    status->valid |= ZIP_STAT_SIZE;
    return sizeof *status;
}

static zip_int64_t write_out(archive *self, const void *bytes, size_t size) {
    clua_error ignored;
    if (!clua_interrupt_check(&ignored)) return result_of(self, false, ZIP_ER_CANCELLED, 0);
    return result_of(self, fwrite(bytes, 1, size, self->file) == size, ZIP_ER_WRITE, (zip_int64_t)size);
}

/* Lets libzip work on our stream. By itself it would open and replace files by name. */
static zip_int64_t serve(void *state, void *bytes, zip_uint64_t size, zip_source_cmd_t command) {
    archive *self = state;
    switch (command) {
    case ZIP_SOURCE_SUPPORTS: return ZIP_SOURCE_SUPPORTS_WRITABLE;
    case ZIP_SOURCE_STAT: return report_size(self, bytes);
    case ZIP_SOURCE_ERROR: return zip_error_to_data(&self->fault, bytes, size);
    case ZIP_SOURCE_SEEK:
    case ZIP_SOURCE_SEEK_WRITE: return seek(self, bytes);
    case ZIP_SOURCE_TELL:
    case ZIP_SOURCE_TELL_WRITE: return ftello(self->file);
    case ZIP_SOURCE_WRITE: return write_out(self, bytes, size);
    case ZIP_SOURCE_READ:
        size = fread(bytes, 1, size, self->file);
        return result_of(self, !ferror(self->file), ZIP_ER_READ, (zip_int64_t)size);
    default: return 0;
    }
}

static bool attach(archive *self, int flags, clua_error *error) {
    zip_error_t fault;
    zip_error_init(&fault);
    zip_source_t *source = zip_source_function_create(serve, self, &fault);
    self->zip = source ? zip_open_from_source(source, flags, &fault) : NULL;
    if (!self->zip) {
        zip_source_free(source);
        if (zip_error_code_zip(&fault) == ZIP_ER_NOZIP)
            clua_error_set(error, false, "the file is cut off or damaged: the archive has no directory");
        else
            fail_zip(&fault, error);
    }
    zip_error_fini(&fault);
    return self->zip != NULL;
}

static size_t count_entries(const archive *self) {
    return (size_t)zip_get_num_entries(self->zip, 0);
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* Zipping a folder by hand adds these. */
static bool is_clutter(const char *name) {
    return ends_with(name, "/") || ends_with(name, ".DS_Store") || strncmp(name, "__MACOSX/", 9) == 0;
}

/* Entries share the file's bytes and the memory limit, and `left` holds what remains of both. */
static bool check_entry(const zip_stat_t *entry, clua_input *left, clua_error *error) {
    if (is_clutter(entry->name)) return true;
    if (!ends_with(entry->name, ".npy"))
        return clua_fail(error, "the archive holds '%.100s', which is not a .npy file%s", entry->name,
                         ends_with(entry->name, ".xml") ? " (save a spreadsheet as .csv)" : "");
    if (entry->comp_method != ZIP_CM_STORE && entry->comp_method != ZIP_CM_DEFLATE)
        return clua_fail(error, "'%.100s' is compressed by method %d, not deflate", entry->name,
                         entry->comp_method);
    uint64_t ratio = entry->comp_method == ZIP_CM_STORE ? 1 : CLUA_DEFLATE_RATIO;
    if (entry->comp_size > left->size || entry->size / ratio > entry->comp_size)
        return clua_fail(error, "'%.100s' promises %" PRIu64 " bytes, more than the file can hold",
                         entry->name, entry->size);
    if (entry->size > left->limit)
        return clua_fail(error, "'%.100s' takes %" PRIu64 " bytes, and the memory limit leaves %" PRIu64,
                         entry->name, entry->size, left->limit);
    left->size -= entry->comp_size;
    left->limit -= entry->size;
    return true;
}

static bool check_entries(archive *self, clua_input left, clua_error *error) {
    for (size_t k = 0; k < count_entries(self); k++) {
        zip_stat_t entry;
        if (zip_stat_index(self->zip, k, 0, &entry) != 0) return fail_zip(zip_get_error(self->zip), error);
        if (!check_entry(&entry, &left, error)) return false;
    }
    return true;
}

static bool fetch_from_member(void *member, void *bytes, size_t size, clua_error *error) {
    const size_t most = 1 << 30; /* zlib counts in 32 bits */
    for (size_t done = 0; done < size;) {
        zip_int64_t got = zip_fread(member, (char *)bytes + done, size - done < most ? size - done : most);
        if (got < 0) return fail_zip(zip_file_get_error(member), error);
        if (got == 0) return clua_fail(error, "it is cut off");
        done += (size_t)got;
    }
    return true;
}

/* libzip compares the checksum when a read meets the end. */
static bool verify(const clua_input *input, clua_error *error) {
    char surplus;
    zip_int64_t got = zip_fread(input->source, &surplus, 1);
    if (got < 0) return fail_zip(zip_file_get_error(input->source), error);
    return got == 0 || clua_fail(error, "it is longer than its header says");
}

static clua_dataset *add_named(clua_dataset *group, const char *file_name, clua_error *error) {
    clua_dataset *member = clua_dataset_add(group, file_name, CLUA_NUMBERS, error);
    if (member) member->name[strlen(file_name) - strlen(".npy")] = '\0';
    return member;
}

static bool read_entry(zip_t *zip, size_t entry, uint64_t *limit, clua_dataset *group, clua_error *error) {
    zip_stat_t status;
    if (zip_stat_index(zip, entry, 0, &status) != 0) return fail_zip(zip_get_error(zip), error);
    if (is_clutter(status.name)) return true;
    clua_dataset *data = add_named(group, status.name, error);
    if (!data) return false;
    zip_file_t *member = zip_fopen_index(zip, entry, 0);
    if (!member) return fail_zip(zip_get_error(zip), error);
    clua_input input = {.source = member, .fetch = fetch_from_member, .size = status.size, .limit = *limit};
    bool read = clua_npy_read_member(&input, data, error) && verify(&input, error);
    *limit = input.limit;
    zip_fclose(member);
    return read || clua_fail_within(error, status.name);
}

bool clua_npz_read(clua_input *input, clua_dataset *data, clua_error *error) {
    archive self = {.file = input->source, .size = input->size};
    data->form = CLUA_GROUP;
    if (!attach(&self, ZIP_RDONLY, error)) return false;
    bool read = check_entries(&self, *input, error);
    for (size_t k = 0; read && k < count_entries(&self); k++)
        read = clua_interrupt_check(error) && read_entry(self.zip, k, &input->limit, data, error);
    zip_discard(self.zip);
    return read;
}

/* libzip reads the parts when the archive is closed. */
static bool add_member(zip_t *zip, clua_dataset *data, clua_npy_parts *parts, clua_error *error) {
    if (!clua_npy_prepare(data, parts, error)) return false;
    char name[CLUA_NPZ_LONGEST_NAME + sizeof ".npy"];
    snprintf(name, sizeof name, "%s.npy", data->name);
    zip_buffer_fragment_t fragments[] = {{(zip_uint8_t *)parts->prefix, parts->prefix_size},
                                         {data->elements, parts->elements_size}};
    zip_source_t *source = zip_source_buffer_fragment(zip, fragments, CLUA_COUNT(fragments), 0);
    zip_int64_t entry = source ? zip_file_add(zip, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (entry < 0) zip_source_free(source);
    return (entry >= 0 && zip_set_file_compression(zip, (zip_uint64_t)entry, ZIP_CM_STORE, 0) == 0) ||
           fail_zip(zip_get_error(zip), error);
}

static bool write_members(zip_t *zip, const clua_dataset *group, clua_npy_parts *parts, clua_error *error) {
    size_t added = 0;
    while (added < group->count && add_member(zip, group->members[added], &parts[added], error)) added++;
    if (added == group->count && (zip_close(zip) == 0 || fail_zip(zip_get_error(zip), error))) return true;
    zip_discard(zip);
    return false;
}

bool clua_npz_write(FILE *file, clua_dataset *data, clua_error *error) {
    static const char empty_archive[22] = "PK\5\6"; /* which libzip does not write */
    if (data->count == 0) return clua_output_write(file, empty_archive, sizeof empty_archive, error);
    archive self = {.file = file};
    clua_npy_parts *parts = clua_allocate(data->count * sizeof *parts, error);
    bool written = parts && attach(&self, ZIP_CREATE | ZIP_TRUNCATE, error) &&
                   write_members(self.zip, data, parts, error);
    free(parts);
    return written;
}
