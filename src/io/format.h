/* Choosing a codec: by content for reading, and by extension for writing. Both look through gzip. */
#ifndef CLUA_IO_FORMAT_H
#define CLUA_IO_FORMAT_H

#include "io/output.h"

typedef struct {
    const char *extension;
    const char *module; /* of lua/clua/io/formats/, which stands between its datasets and a script's values */
    bool (*read)(clua_input *input, clua_dataset *data, clua_error *error);
    bool (*write)(FILE *file, clua_dataset *data, clua_error *error);
} clua_format;

/* Both give NULL for a format that clua does not have. The first replaces a gzipped input by its content. */
const clua_format *clua_format_of_content(clua_input *input, clua_error *error);
const clua_format *clua_format_of_path(const char *path, clua_error *error);

/* Reads from the start of the input, into a dataset that it releases first. It can be repeated. */
bool clua_format_read(const clua_format *format, const clua_input *input, clua_dataset *data,
                      clua_error *error);

/* May change the dataset's dtypes. On failure an old file at that path is as it was. */
bool clua_format_write(const clua_format *format, const char *path, clua_dataset *data, clua_error *error);

#endif
