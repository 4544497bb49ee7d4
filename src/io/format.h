/* Choosing a codec: by content for reading, and by extension for writing. */
#ifndef CLUA_IO_FORMAT_H
#define CLUA_IO_FORMAT_H

#include "io/output.h"

/* What a format holds besides one array. */
typedef enum { CLUA_HOLDS_ARRAY, CLUA_HOLDS_ARCHIVE, CLUA_HOLDS_MAP, CLUA_HOLDS_TABLE } clua_holding;

/* An archive has neither function: see npz.h. */
typedef struct {
    const char *extension;
    clua_holding holds;
    bool (*read)(clua_input *input, clua_dataset *data, clua_error *error);
    bool (*write)(FILE *file, clua_dataset *data, clua_error *error);
} clua_format;

/* Both give NULL for a format that clua does not have. */
const clua_format *clua_format_of_content(clua_input *input, clua_error *error);
const clua_format *clua_format_of_path(const char *path, clua_error *error);

/* Reads from the start of the input, into a dataset that it releases first. */
bool clua_format_read(const clua_format *format, clua_input *input, clua_dataset *data, clua_error *error);

/* May change the dataset's dtype. On failure an old file at that path is as it was. */
bool clua_format_write(const clua_format *format, const char *path, clua_dataset *data, clua_error *error);

#endif
