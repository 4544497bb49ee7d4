/* From a step of a plan to OpenCL C, and to the list of what its launch has to be given. The generator writes
 * typedefs and small functions for a skeleton to call; kernels/skeletons/README.md gives the contract. */
#ifndef CLUA_KERNEL_TEXT_H
#define CLUA_KERNEL_TEXT_H

#include "schedule/plan.h"

/* A number that is not in the trace's key, so that each launch has to put it in its place. */
typedef enum {
    CLUA_PATCH_CONSTANT, /* the entry's value */
    CLUA_PATCH_POSITION, /* the entry's anchor, plus `offset` */
    CLUA_PATCH_MEMORY,   /* the memory's anchor, plus `offset` */
} clua_patch_kind;

typedef struct {
    clua_patch_kind kind;
    int source;
    size_t place;
    int64_t offset;
} clua_patch;

/* The parameters before a skeleton's own: the numbers, the record of faults, and the buffers. */
typedef struct {
    const unsigned char *numbers;
    size_t numbers_size;
    bool by_value; /* else the device takes too few bytes of arguments, and the numbers travel in a buffer */
    const clua_patch *patches;
    int patch_count;
    bool faults;
    const int *buffers; /* the step's extras come last */
    const bool *written;
    int buffer_count;
} clua_parameters;

/* It lives in the plan's arena. */
typedef struct {
    const clua_step *step;
    clua_parameters parameters;
    const char *holes, *code;
    const clua_snippet **snippets; /* each after those that it needs */
    int snippet_count;
    unsigned libraries; /* a bit for each dtype whose functions it calls */
    const char *key;    /* equal for equal kernels */
    size_t key_size;
} clua_kernel_text;

/* Texts to work in, which outlive a jump out of the arena. Starts as {0}. */
typedef struct {
    clua_text code, members, numbers, patches, whole;
} clua_drafts;

void clua_drafts_free(clua_drafts *drafts);

const clua_kernel_text *clua_kernel_write(clua_arena *arena, clua_drafts *drafts, const clua_plan *plan,
                                          const clua_step *step, const clua_device_profile *profile);

typedef struct {
    char text[96];
} clua_name;

/* What a fold's names end with. */
clua_name clua_fold_tag(const clua_snippet *fold);

/* Appends one program with those kernels, and only the text that they use. */
void clua_program_write(clua_text *source, const clua_kernel_text *const *kernels, int count,
                        const clua_device_profile *profile);

/* What kernel k of such a program is called. */
clua_name clua_program_kernel_name(const clua_kernel_text *const *kernels, int count, int k);

/* The same for a reader: the kernels keep their names, and no file is shown twice. */
void clua_program_list(clua_text *source, const clua_kernel_text *const *kernels, int count,
                       const clua_device_profile *profile);

#endif
