#include "io/format.h"

#include "io/gzip.h"
#include "io/mrc.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/picture.h"
#include "io/span.h"
#include "io/table.h"

static const clua_format formats[] = {
    {".npy", "array", clua_npy_read, clua_npy_write},
    {".npz", "archive", clua_npz_read, clua_npz_write},
    {".png", "array", clua_png_read, clua_png_write},
    {".jpg", "array", clua_jpeg_read, clua_jpeg_write},
    {".jpeg", "array", clua_jpeg_read, clua_jpeg_write},
    {".mrc", "map", clua_mrc_read, clua_mrc_write},
    {".map", "map", clua_mrc_read, clua_mrc_write},
    {".csv", "table", clua_table_read, clua_table_write_csv},
    {".tsv", "table", clua_table_read, clua_table_write_tsv},
    {".txt", "table", clua_table_read, clua_table_write_txt},
};

#define EXTENSIONS ".npy, .npz, .png, .jpg, .mrc, .map, .csv, .tsv or .txt"

/* How files begin. One without an extension is only named, in a refusal. */
static const struct {
    const char *start, *extension, *name;
} signatures[] = {
    {CLUA_NPY_MAGIC, ".npy", NULL},
    {"PK\3\4", ".npz", NULL},
    {"PK\5\6", ".npz", NULL},
    {"\x89PNG\r\n\x1a\n", ".png", NULL},
    {"\xff\xd8\xff", ".jpg", NULL},
    {CLUA_GZIP_MAGIC, NULL, "compressed with gzip twice: unpack it first"},
    {"\x89HDF", NULL, "HDF5, which cannot be read: export it as .npy"},
    {"\xd0\xcf\x11\xe0", NULL, "an Office document: save it as .csv"},
};

/* Takes that lower-case ending off the name, if it has it in any case. */
static bool remove_ending(clua_span *name, const char *ending) {
    size_t length = strlen(ending);
    if (clua_span_length(*name) < length || !clua_span_is((clua_span){name->end - length, name->end}, ending))
        return false;
    name->end -= length;
    return true;
}

const clua_format *clua_format_of_path(const char *path, clua_error *error) {
    clua_span name = {path, path + strlen(path)};
    remove_ending(&name, ".gz");
    for (size_t k = 0; k < CLUA_COUNT(formats); k++)
        if (remove_ending(&name, formats[k].extension)) return &formats[k];
    clua_error_set(error, false, "the name must end with " EXTENSIONS ", which .gz may follow");
    return NULL;
}

/* Returns an extension. */
static const char *recognize(const unsigned char *start, size_t size, clua_error *error) {
    for (size_t k = 0; k < CLUA_COUNT(signatures); k++) {
        size_t length = strlen(signatures[k].start);
        if (size < length || memcmp(start, signatures[k].start, length) != 0) continue;
        if (signatures[k].extension) return signatures[k].extension;
        if (clua_mrc_recognize(start, size)) break; /* a map's width can look like a short signature */
        clua_error_set(error, false, "the file is %s", signatures[k].name);
        return NULL;
    }
    if (clua_mrc_recognize(start, size)) return ".mrc";
    if (clua_table_recognize(start, size)) return ".csv";
    clua_error_set(error, false, size ? "its content is not that of " EXTENSIONS : "the file is empty");
    return NULL;
}

/* A gzip file's content is recognized before all of it is expanded. */
const clua_format *clua_format_of_content(clua_input *input, clua_error *error) {
    unsigned char start[1024];
    size_t size = input->size < sizeof start ? input->size : sizeof start;
    if (!clua_input_seek(input, 0, error) || !clua_input_read(input, start, size, "the start", error))
        return NULL;
    bool gzipped =
        size >= strlen(CLUA_GZIP_MAGIC) && memcmp(start, CLUA_GZIP_MAGIC, strlen(CLUA_GZIP_MAGIC)) == 0;
    if (gzipped && !clua_gzip_peek(input, start, sizeof start, &size, error)) return NULL;
    const char *extension = recognize(start, size, error);
    if (!extension || (gzipped && !clua_gzip_expand(input, error))) return NULL;
    return clua_format_of_path(extension, error);
}

bool clua_format_read(const clua_format *format, const clua_input *input, clua_dataset *data,
                      clua_error *error) {
    clua_input cursor = *input;
    clua_dataset_release(data);
    return clua_input_seek(&cursor, 0, error) && format->read(&cursor, data, error);
}

typedef struct {
    const clua_format *format;
    clua_dataset *data;
} encoding;

static bool encode(FILE *file, void *value, clua_error *error) {
    const encoding *job = value;
    return job->format->write(file, job->data, error);
}

static bool encode_gzipped(FILE *file, void *value, clua_error *error) {
    return clua_gzip_write(file, encode, value, error);
}

bool clua_format_write(const clua_format *format, const char *path, clua_dataset *data, clua_error *error) {
    bool gzipped = remove_ending(&(clua_span){path, path + strlen(path)}, ".gz");
    return clua_output_replace(path, gzipped ? encode_gzipped : encode, &(encoding){format, data}, error);
}
