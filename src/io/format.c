#include "io/format.h"

#include "io/fits.h"
#include "io/gzip.h"
#include "io/hdf5.h"
#include "io/matrix_market.h"
#include "io/mrc.h"
#include "io/npy.h"
#include "io/npz.h"
#include "io/picture.h"
#include "io/sound.h"
#include "io/span.h"
#include "io/table.h"
#include "io/tiff.h"

static const clua_format formats[] = {
    {".npy", "array", clua_npy_read, clua_npy_write},
    {".npz", "archive", clua_npz_read, clua_npz_write},
    {".png", "array", clua_png_read, clua_png_write},
    {".jpg", "array", clua_jpeg_read, clua_jpeg_write},
    {".jpeg", "array", clua_jpeg_read, clua_jpeg_write},
    {".tif", "tiff", clua_tiff_read, clua_tiff_write},
    {".tiff", "tiff", clua_tiff_read, clua_tiff_write},
    {".fits", "fits", clua_fits_read, clua_fits_write},
    {".fit", "fits", clua_fits_read, clua_fits_write},
    {".fz", "fits", clua_fits_read, clua_fits_write_compressed},
    {".h5", "hdf5", clua_hdf5_read, clua_hdf5_write},
    {".hdf5", "hdf5", clua_hdf5_read, clua_hdf5_write},
    {".nxs", "hdf5", clua_hdf5_read, clua_hdf5_write},
    {".mtx", "matrix_market", clua_matrix_market_read, clua_matrix_market_write},
    {".wav", "sound", clua_sound_read, clua_wav_write},
    {".flac", "sound", clua_sound_read, clua_flac_write},
    {".mrc", "map", clua_mrc_read, clua_mrc_write},
    {".map", "map", clua_mrc_read, clua_mrc_write},
    {".csv", "table", clua_table_read, clua_table_write_csv},
    {".tsv", "table", clua_table_read, clua_table_write_tsv},
    {".txt", "table", clua_table_read, clua_table_write_txt},
};

#define EXTENSIONS \
    ".npy, .npz, .png, .jpg, .tif, .fits, .fz, .h5, .mtx, .wav, .flac, .mrc, .map, .csv, .tsv or .txt"
#define HDF5_MAGIC "\x89HDF\r\n\x1a\n"

enum { TABLE_SAMPLE = 1024, FARTHEST_HDF5 = 4096 };

/* How files begin, with ? for any byte and _ for 0. One without an extension is only named, in a refusal. */
static const struct {
    const char *start, *extension, *name;
} signatures[] = {
    {CLUA_NPY_MAGIC, ".npy", NULL},
    {"PK\3\4", ".npz", NULL},
    {"PK\5\6", ".npz", NULL},
    {"\x89PNG\r\n\x1a\n", ".png", NULL},
    {"\xff\xd8\xff", ".jpg", NULL},
    {"II*_", ".tif", NULL},
    {"II+_", ".tif", NULL},
    {"MM_*", ".tif", NULL},
    {"MM_+", ".tif", NULL},
    {"SIMPLE  =", ".fits", NULL},
    {HDF5_MAGIC, ".h5", NULL},
    {"RIF?????WAVE", ".wav", NULL},
    {"RF64????WAVE", ".wav", NULL},
    {"fLaC", ".flac", NULL},
    {CLUA_GZIP_MAGIC, NULL, "compressed with gzip twice: unpack it first"},
    {"\xd0\xcf\x11\xe0", NULL, "an Office document: save it as .csv"},
};

static bool begins_with(const unsigned char *start, size_t size, const char *pattern) {
    for (size_t k = 0; pattern[k]; k++)
        if (k == size ||
            (pattern[k] != '?' && start[k] != (pattern[k] == '_' ? 0 : (unsigned char)pattern[k])))
            return false;
    return true;
}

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

/* Returns an extension. A block of the user's own may come before HDF5, as in MATLAB's files. */
static const char *recognize(const unsigned char *start, size_t size, clua_error *error) {
    for (size_t k = 0; k < CLUA_COUNT(signatures); k++) {
        if (!begins_with(start, size, signatures[k].start)) continue;
        if (signatures[k].extension) return signatures[k].extension;
        if (clua_mrc_recognize(start, size)) break; /* a map's width can look like a short signature */
        clua_error_set(error, false, "the file is %s", signatures[k].name);
        return NULL;
    }
    for (size_t offset = 512; offset < size; offset *= 2)
        if (begins_with(start + offset, size - offset, HDF5_MAGIC)) return ".h5";
    if (clua_matrix_market_recognize(start, size)) return ".mtx";
    if (clua_mrc_recognize(start, size)) return ".mrc";
    if (clua_table_recognize(start, size < TABLE_SAMPLE ? size : TABLE_SAMPLE)) return ".csv";
    clua_error_set(error, false,
                   size ? "its content is not that of " EXTENSIONS
                          " (a table in UTF-16 needs a byte-order mark, or encoding)"
                        : "the file is empty");
    return NULL;
}

/* A gzip file's content is recognized before all of it is expanded. */
const clua_format *clua_format_of_content(clua_input *input, clua_error *error) {
    unsigned char start[FARTHEST_HDF5 + sizeof HDF5_MAGIC];
    size_t size = input->size < sizeof start ? input->size : sizeof start;
    if (!clua_input_seek(input, 0, error) || !clua_input_read(input, start, size, "the start", error))
        return NULL;
    bool gzipped = begins_with(start, size, CLUA_GZIP_MAGIC);
    if (gzipped && !clua_gzip_peek(input, start, sizeof start, &size, error)) return NULL;
    const char *extension = input->is_text ? ".csv" : recognize(start, size, error);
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
