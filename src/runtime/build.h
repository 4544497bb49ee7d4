/* From OpenCL C to a built program, through the disk cache. */
#ifndef CLUA_RUNTIME_BUILD_H
#define CLUA_RUNTIME_BUILD_H

#include "base/digest.h"
#include "base/text.h"
#include "runtime/context.h"

/* Builds source that includes nothing but <clua/...> headers. Counts in `programs`, and in `compiles` unless
 * the disk cache had it. A failure's message holds the start of the compiler's log. The caller releases the
 * program. */
cl_program clua_build_generated(clua_context *context, const char *source, const char *options,
                                clua_error *error);

/* Tells the settings' `on_build`. Each step below does so itself: a pair around several makes them one build.
 */
void clua_build_announce(const clua_context *context, bool begins);

/* The steps of a build, which count nothing. In each, `source` has its headers written in. */

/* Stands for the source, the options, the device and its driver. `purpose` tells apart the cache entries that
 * one source has. */
bool clua_build_key(const clua_context *context, const char *purpose, const char *source, const char *options,
                    clua_digest *key, clua_error *error);

cl_program clua_build_compile(const clua_context *context, const char *source, const char *options,
                              clua_error *error);

/* The program that `clua_binary_save` put in the disk cache, or NULL. */
cl_program clua_build_restore(const clua_context *context, const clua_digest *key, const char *options);

/* Appends what the compiler said, with the user's own lines, up to about `limit` bytes. */
bool clua_build_log(const clua_context *context, cl_program program, const char *source, size_t limit,
                    clua_text *report, clua_error *error);

#endif
