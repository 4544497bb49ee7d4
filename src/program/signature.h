/* The kernels of a program and their parameters, as plain data that the disk cache can hold. */
#ifndef CLUA_PROGRAM_SIGNATURE_H
#define CLUA_PROGRAM_SIGNATURE_H

#include "base/text.h"
#include "program/ctype.h"

enum { CLUA_MAX_PARAMETERS = 512, CLUA_MAX_NAME = 255 };

typedef enum { CLUA_BY_VALUE, CLUA_IN_GLOBAL, CLUA_IN_CONSTANT, CLUA_IN_LOCAL } clua_space;

typedef struct {
    char name[CLUA_MAX_NAME + 1];
    char declared[CLUA_MAX_NAME + 1]; /* the type as the source names it; for a pointer, what it points at */
    clua_space space;                 /* images are passed by value */
    bool read, written;               /* what the kernel may do with the memory or the image */
    clua_ctype type;
} clua_parameter;

typedef struct {
    char name[CLUA_MAX_NAME + 1];
    char symbol[CLUA_MAX_NAME + 1]; /* the driver's name for it */
    size_t count;
    clua_parameter parameters[];
} clua_signature;

/* Fills `list` with one signature after another. The program is built from that source, with those options,
 * which include -cl-kernel-arg-info. */
bool clua_signatures_describe(const clua_context *context, cl_program program, const char *source,
                              const char *options, clua_text *list, clua_error *error);

/* Appends macros that give a parameter to each of the program's kernels that has none. The signatures of a
 * source that follows them leave that parameter out. */
bool clua_signatures_pad(cl_program program, clua_text *macros, clua_error *error);

/* The signature after `current`, or the first for NULL; NULL at the end. */
clua_signature *clua_signatures_next(const clua_text *list, const clua_signature *current);

#endif
