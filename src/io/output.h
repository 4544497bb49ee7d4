/* Replacing a file in one step: bytes go to a new file beside it, which takes its name once it is whole. */
#ifndef CLUA_IO_OUTPUT_H
#define CLUA_IO_OUTPUT_H

#include "io/input.h"

/* Writes a value's bytes, and leaves the stream open. Unless that is a pipe or a device, it can be read too.
 */
typedef bool clua_writer(FILE *file, void *value, clua_error *error);

/* Follows links, and keeps the old file's permissions. On failure the old file is as it was. */
bool clua_output_replace(const char *path, clua_writer *write, void *value, clua_error *error);

bool clua_output_write(FILE *file, const void *bytes, size_t size, clua_error *error);

#endif
