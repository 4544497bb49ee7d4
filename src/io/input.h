/* A stream of known length, so that a codec can check a header's promise before it takes memory. */
#ifndef CLUA_IO_INPUT_H
#define CLUA_IO_INPUT_H

#include "io/dataset.h"

#include <stdio.h>

/* The most that deflate can shrink data by: a match of 258 bytes takes two bits. */
enum { CLUA_DEFLATE_RATIO = 1032 };

#define CLUA_TOO_MANY_AXES "it has more than 8 axes, which is the limit"
_Static_assert(CLUA_MAX_AXES == 8, "the message gives the limit");

/* What Lua needs for a string in a list, besides its bytes. */
enum { CLUA_STRING_OVERHEAD = 48 };

typedef struct {
    void *source; /* a FILE, except for a member of an archive */
    bool (*fetch)(void *source, void *bytes, size_t size, clua_error *error);
    uint64_t size, position;
    uint64_t limit;              /* the most bytes that a codec may allocate for one thing */
    clua_dtype dtype;            /* that the numbers will be converted to, or CLUA_DTYPES */
    bool is_text;                /* in an encoding that the user has named, so a table whatever its bytes */
    const clua_dataset *options; /* a group, which the format's Lua module has checked, or NULL */
} clua_input;

/* Opens a file, or takes in all that a pipe gives. It has no limit, dtype or options yet. */
bool clua_input_open(const char *path, clua_input *input, clua_error *error);

/* The same around a seekable stream of that size, which it takes. */
clua_input clua_input_adopt(FILE *file, uint64_t size);

/* Leaves {0}, so it can run twice. */
void clua_input_close(clua_input *input);

/* Only for a FILE. */
bool clua_input_seek(clua_input *input, uint64_t position, clua_error *error);

/* A name for the open file itself, for a library that opens by name. It has none of the user's characters,
 * which such a library might read as syntax. Only for a FILE. */
typedef struct {
    char text[32];
} clua_input_name;
clua_input_name clua_input_alias(const clua_input *input);

/* Refuses the file as cut off unless that many bytes are left for `what`. */
bool clua_input_expect(const clua_input *input, uint64_t size, const char *what, clua_error *error);

bool clua_input_read(clua_input *input, void *bytes, size_t size, const char *what, clua_error *error);

/* Reads into an empty text, which then ends with a NUL even if `size` is 0. */
bool clua_input_read_text(clua_input *input, clua_text *text, uint64_t size, const char *what,
                          clua_error *error);

/* Reads `size` bytes of them, into the host's byte order. */
bool clua_input_read_numbers(clua_input *input, void *numbers, size_t size, clua_dtype dtype, bool big_endian,
                             clua_error *error);

/* For a file of many things, which share the limit: takes `count` times `size` bytes off it. */
bool clua_input_reserve(clua_input *input, uint64_t count, uint64_t size, clua_error *error);

/* Allocates the elements that the dataset's dtype and shape call for, and takes them off the limit. */
bool clua_input_allocate(clua_input *input, clua_dataset *data, clua_error *error);

/* The same, and reads them. */
bool clua_input_read_elements(clua_input *input, clua_dataset *data, bool big_endian, clua_error *error);

#endif
