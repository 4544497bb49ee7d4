/* The kernels that a context has built, the least recently used forgotten first. A kernel from here is
 * borrowed until the next one is added. */
#ifndef CLUA_JIT_CACHE_H
#define CLUA_JIT_CACHE_H

#include "runtime/context.h"

/* NULL if there is none. Allocates nothing. */
cl_kernel clua_kernel_find(clua_context *context, const void *key, size_t key_size);

/* Builds the kernel called `name`, and keeps it under a key that is new. */
cl_kernel clua_kernel_add(clua_context *context, const void *key, size_t key_size, const char *source,
                          const char *name, clua_error *error);

/* A kernel of an embedded file, such as "kernels/fft_lanes.cl", with the text `defines` put before it. */
cl_kernel clua_kernel_fetch(clua_context *context, const char *file, const char *defines, const char *name,
                            clua_error *error);

#endif
