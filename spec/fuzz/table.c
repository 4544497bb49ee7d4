#include "codec.h"

#include "io/table.h"

static void add_integer(clua_dataset *group, const char *name, int64_t value) {
    clua_dataset_add_number(group, name, (clua_scalar){.kind = CLUA_KIND_SIGNED, .integer = value},
                            &(clua_error){0});
}

/* Each bit gives an option. */
static void choose_options(unsigned bits, clua_dataset *options) {
    clua_error error;
    if (bits & 1) add_integer(options, "columns", 1);
    if (bits & 2) add_integer(options, "header", 2);
    if (bits & 4) add_integer(options, "skiprows", 3);
    if (bits & 8) clua_dataset_add_string(options, "delimiter", " ", &error);
    if (bits & 16) clua_dataset_add_string(options, "decimal", ",", &error);
    if (bits & 32) clua_dataset_add_string(options, "encoding", "cp1252", &error);
    if (bits & 64)
        clua_dataset_add_string(clua_dataset_add(options, "na_values", CLUA_GROUP, &error), NULL, "?",
                                &error);
    if (!(bits & 128)) return;
    clua_dataset *usecols = clua_dataset_add(options, "usecols", CLUA_GROUP, &error);
    add_integer(usecols, NULL, -1);
    clua_dataset_add_string(usecols, NULL, "x", &error);
}

static bool read_with(unsigned bits, const void *bytes, size_t size, clua_dataset *data) {
    clua_dataset options = {0};
    choose_options(bits, &options);
    clua_input input = clua_input_adopt(fmemopen((void *)bytes, size, "rb"), size);
    input.options = &options;
    clua_error error = {0};
    bool read = clua_table_read(&input, data, &error);
    require(read || error.message[0], "a refusal has a message");
    clua_input_close(&input);
    clua_dataset_release(&options);
    return read;
}

/* Text comes back as it was, unless there is none in it. */
static void check_columns(const clua_format *format, clua_dataset *data) {
    char *bytes;
    size_t size;
    FILE *file = open_memstream(&bytes, &size);
    require(file && format->write(file, data, &(clua_error){0}) && fclose(file) == 0, "columns can be saved");
    clua_dataset again = {0};
    require(read_with(1, bytes, size, &again) && again.count == data->count, "saved columns can be read");
    for (size_t k = 0; k < data->count; k++) {
        const clua_dataset *before = data->members[k], *after = again.members[k];
        require(clua_shape_equal(&before->shape, &after->shape), "saving keeps the rows");
        if (before->form == CLUA_STRINGS && after->form == CLUA_STRINGS)
            require(before->text.length == after->text.length &&
                        memcmp(before->text.data, after->text.data, before->text.length) == 0,
                    "saving keeps text");
        else
            require(before->form == after->form
                        ? before->dtype == after->dtype
                        : strspn(before->text.data, " \t") == strlen(before->text.data),
                    "saving keeps the types");
    }
    clua_dataset_release(&again);
    free(bytes);
}

/* A script's columns all have names, and one line alone cannot show which separator it has. */
static bool is_whole(const clua_dataset *data) {
    const clua_text *names = &data->header->text;
    for (size_t at = 0; at < names->length; at += strlen(names->data + at) + 1)
        if (!names->data[at + strspn(names->data + at, " \t")]) return false;
    return clua_dataset_count(data->members[0]) > 0;
}

/* The first byte picks the dtype to read and the separator to save with, and the second the options. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const extensions[] = {".csv", ".tsv", ".txt"};
    if (size < 3) return 0;
    const char *extension = extensions[bytes[0] / CLUA_COMPLEX64 % 3];
    clua_dataset data = {0};
    if (read_with(bytes[1], bytes + 2, size - 2, &data) && data.form == CLUA_GROUP && is_whole(&data))
        check_columns(clua_format_of_path(extension, &(clua_error){0}), &data);
    clua_dataset_release(&data);
    return fuzz_codec(extension, bytes + 2, size - 2, bytes[0] % CLUA_COMPLEX64);
}
