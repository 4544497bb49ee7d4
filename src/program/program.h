/* A user's own program, and its kernels. */
#ifndef CLUA_PROGRAM_PROGRAM_H
#define CLUA_PROGRAM_PROGRAM_H

#include "program/signature.h"
#include "runtime/source.h"

typedef struct {
    size_t references;
    clua_context *context; /* retained */
    cl_program handle;
    clua_text source;  /* with its definitions and headers */
    clua_text options; /* the user's */
    clua_text signatures;
    clua_text log; /* empty until it is asked for */
} clua_program;

/* Builds through the disk cache, and counts. `prologue` comes before the source without moving its line
 * numbers. The caller owns one reference. */
clua_program *clua_program_create(clua_context *context, const char *prologue, const clua_source *source,
                                  const char *options, clua_error *error);

/* NULL is ignored. */
void clua_program_release(clua_program *program);

/* The compiler's warnings, borrowed from the program. Compilers also count them on the terminal, so a build
 * has them switched off, and the first call of this compiles again. */
const char *clua_program_log(clua_program *program, clua_error *error);

/* A value that owns its handle and one reference to the program. {0} owns nothing. */
typedef struct {
    clua_program *program;
    const clua_signature *signature;
    cl_kernel handle;
    size_t required_group[3]; /* zeros unless the source fixes it */
    size_t largest_group[3];
    clua_kernel_needs needs;
    cl_ulong constant_limit; /* the most bytes behind a constant pointer */
} clua_kernel;

bool clua_kernel_create(clua_program *program, const char *name, clua_kernel *result, clua_error *error);
void clua_kernel_release(clua_kernel *kernel);

#endif
