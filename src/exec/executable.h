/* An executable is a plan with its kernels built, and all that its launches need but the trace's own blocks
 * and constants. It serves every trace with the same key. */
#ifndef CLUA_EXEC_EXECUTABLE_H
#define CLUA_EXEC_EXECUTABLE_H

#include "exec/cache.h"

typedef struct {
    clua_parameters parameters;
    clua_skeleton skeleton;
    bool clears_extra;
    const char *label; /* for the profile, */
    uint64_t bytes;    /* as is the traffic */
} clua_prepared;

/* The life of one of the plan's buffers, in launches. One that no launch touches has -1 for both. */
typedef struct {
    size_t bytes;
    int entry, root;
    int last_write, last_use;
} clua_lifetime;

typedef struct {
    size_t references;
    clua_arena arena;
    clua_prepared *launches;
    clua_built **kernels;
    clua_lifetime *buffers;
    int launch_count, buffer_count;
    const int *stored;      /* as a plan's */
    bool has_intermediates; /* buffers that hold an entry which is not a root */
} clua_executable;

clua_executable *clua_executable_create(clua_context *context, const clua_trace *trace, clua_drafts *drafts,
                                        clua_error *error);

void clua_executable_release(void *executable);

/* Launches one step. `blocks` has one for each buffer that it takes. */
bool clua_executable_launch(clua_executable *self, int launch, const clua_trace *trace,
                            clua_block *const *blocks, clua_error *error);

/* Appends what `cl.plan` gives for the trace, or with `as_source` what `cl.explain` does. */
bool clua_executable_describe(clua_context *context, const clua_trace *trace, clua_drafts *drafts,
                              bool as_source, clua_text *text, clua_error *error);

#endif
