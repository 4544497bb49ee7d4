/* From OpenCL C to a built program, through the disk cache. */
#ifndef CLUA_RUNTIME_BUILD_H
#define CLUA_RUNTIME_BUILD_H

#include "runtime/context.h"

/* Builds source that includes nothing but <clua/...> headers. Counts in `programs`, and in `compiles` unless
 * the disk cache had it. A failure's message holds the start of the compiler's log. The caller releases the
 * program. */
cl_program clua_build_generated(clua_context *context, const char *source, const char *options,
                                clua_error *error);

#endif
