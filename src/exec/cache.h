/* The kernels that a context has built, the least recently used forgotten first. */
#ifndef CLUA_EXEC_CACHE_H
#define CLUA_EXEC_CACHE_H

#include "kernel/text.h"
#include "runtime/context.h"

/* Counted, so that a plan can keep one that the cache has forgotten. */
typedef struct {
    size_t references;
    cl_kernel handle;
    cl_program program; /* a reference, since a kernel's own does not let others be made from it */
    clua_kernel_needs needs;
} clua_built;

/* NULL is ignored. */
void clua_built_release(clua_built *kernel);

/* Gives a reference to each kernel, and builds those that the cache lacks as one program. The caller releases
 * them whether or not this succeeds. `spare` has room for `count`. */
bool clua_kernels_obtain(clua_context *context, const clua_kernel_text *const *texts, int count,
                         const clua_kernel_text **spare, clua_built **kernels, clua_error *error);

/* A kernel of embedded files, whose paths have spaces between them, with the text `defines` put first. The
 * files are built once for all their kernels. It is borrowed until the next is fetched. */
const clua_built *clua_kernel_fetch(clua_context *context, const char *files, const char *defines,
                                    const char *name, clua_error *error);

#endif
