#include "io/format.h"

#include "io/mrc.h"
#include "io/npy.h"
#include "io/picture.h"
#include "io/span.h"
#include "io/table.h"

static const clua_format formats[] = {
    {".npy", CLUA_HOLDS_ARRAY, clua_npy_read, clua_npy_write},
    {".npz", CLUA_HOLDS_ARCHIVE, NULL, NULL},
    {".png", CLUA_HOLDS_ARRAY, clua_png_read, clua_png_write},
    {".jpg", CLUA_HOLDS_ARRAY, clua_jpeg_read, clua_jpeg_write},
    {".jpeg", CLUA_HOLDS_ARRAY, clua_jpeg_read, clua_jpeg_write},
    {".mrc", CLUA_HOLDS_MAP, clua_mrc_read, clua_mrc_write},
    {".map", CLUA_HOLDS_MAP, clua_mrc_read, clua_mrc_write},
    {".csv", CLUA_HOLDS_TABLE, clua_table_read, clua_table_write_csv},
    {".tsv", CLUA_HOLDS_TABLE, clua_table_read, clua_table_write_tsv},
    {".txt", CLUA_HOLDS_TABLE, clua_table_read, clua_table_write_txt},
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
    {"\x1f\x8b", NULL, "compressed with gzip: unpack it first"},
    {"\x89HDF", NULL, "HDF5, which cannot be read: export it as .npy"},
    {"\xd0\xcf\x11\xe0", NULL, "an Office document: save it as .csv"},
};

const clua_format *clua_format_of_path(const char *path, clua_error *error) {
    const char *dot = strrchr(path, '.');
    for (size_t k = 0; dot && k < CLUA_COUNT(formats); k++)
        if (clua_span_is((clua_span){dot, dot + strlen(dot)}, formats[k].extension)) return &formats[k];
    clua_error_set(error, false, "the name must end with " EXTENSIONS);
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

const clua_format *clua_format_of_content(clua_input *input, clua_error *error) {
    unsigned char start[1024];
    size_t size = input->size < sizeof start ? input->size : sizeof start;
    if (!clua_input_read(input, start, size, "the start", error)) return NULL;
    const char *extension = recognize(start, size, error);
    return extension ? clua_format_of_path(extension, error) : NULL;
}

bool clua_format_read(const clua_format *format, clua_input *input, clua_dataset *data, clua_error *error) {
    clua_dataset_release(data);
    return clua_input_seek(input, 0, error) && format->read(input, data, error);
}

typedef struct {
    const clua_format *format;
    clua_dataset *data;
} encoding;

static bool encode(FILE *file, void *value, clua_error *error) {
    const encoding *job = value;
    return job->format->write(file, job->data, error);
}

bool clua_format_write(const clua_format *format, const char *path, clua_dataset *data, clua_error *error) {
    return clua_output_replace(path, encode, &(encoding){format, data}, error);
}
