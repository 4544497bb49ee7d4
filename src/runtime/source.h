/* OpenCL C with its headers written in. The compiler then reads no file, so the text alone decides what is
 * built, and neither our cache nor the driver's can miss an edited header. */
#ifndef CLUA_RUNTIME_SOURCE_H
#define CLUA_RUNTIME_SOURCE_H

#include "base/text.h"

enum { CLUA_SOURCE_LIMIT = 64 << 20 }; /* in bytes, with the headers */

typedef struct {
    const char *text;           /* NULL to read the file at `name` */
    const char *name;           /* in the compiler's messages */
    const char *const *folders; /* where headers are, ending with NULL; NULL itself for <clua/...> alone */
} clua_source;

/* Appends the source to `expanded`, with #line directives that keep every line's file and number. A header
 * that is not found is left to the compiler, since the directive may be switched off. So is one that a macro
 * names, and then `*complete` is false. */
bool clua_source_expand(const clua_source *source, clua_text *expanded, bool *complete, clua_error *error);

/* Appends a compiler's log about expanded source, with the line that each message points at below it. It
 * stops soon after `limit` bytes. */
void clua_source_annotate(const char *expanded, const char *log, size_t limit, clua_text *report);

#endif
