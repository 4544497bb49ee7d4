/* Asking the compiler what a type name stands for. Drivers report a typedef by its own name, and only the
 * compiler can see through macros and conditionals. */
#ifndef CLUA_PROGRAM_PROBE_H
#define CLUA_PROGRAM_PROBE_H

#include "program/ctype.h"

typedef struct {
    const char *name;
    bool sized;    /* its size is wanted, so it has to be a complete type */
    bool is_image; /* it is known to be some kind of image */
    clua_ctype *answer;
} clua_question;

/* Compiles `source`, which has its headers written in, and fails if that does, even with no questions. The
 * answers are kept in the disk cache. It counts nothing, and does not wait for the context's queues. */
bool clua_probe_types(const clua_context *context, const char *source, const char *options,
                      const clua_question *questions, size_t count, clua_error *error);

#endif
