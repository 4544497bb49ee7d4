/* gzip around any format, through zlib. The content lies in a temporary file, since codecs seek. */
#ifndef CLUA_IO_GZIP_H
#define CLUA_IO_GZIP_H

#include "io/output.h"

#define CLUA_GZIP_MAGIC "\x1f\x8b\x08"

/* The content's first `room` bytes, or as many as it has. */
bool clua_gzip_peek(clua_input *input, unsigned char *start, size_t room, size_t *size, clua_error *error);

/* Whether the rest of the input is whole, and expands to at most that many bytes. */
bool clua_gzip_verify(clua_input *input, uint64_t most, clua_error *error);

/* Replaces the input's file by its content, unless that is more than its limit. */
bool clua_gzip_expand(clua_input *input, clua_error *error);

/* Compresses what `write` writes. */
bool clua_gzip_write(FILE *file, clua_writer *write, void *value, clua_error *error);

#endif
