/* Keeping a compiler quiet where its options are not ours to set. PoCL's and NVIDIA's both write a count of
 * warnings straight to the standard error, and clFFT's kernels always have some: without this, a script
 * gets a line such as "4 warnings generated." for each new length. Only the clFFT engine uses it. */
#ifndef CLUA_OPS_FFT_HUSH_H
#define CLUA_OPS_FFT_HUSH_H

#include <stdio.h>

typedef struct {
    FILE *held;   /* NULL if the stream could not be diverted */
    int original; /* where it went before */
} clua_hush;

/* Diverts the process's standard error, so no two of these may overlap. */
clua_hush clua_hush_begin(void);

/* Restores it, and passes on whatever was written meanwhile, except for those counts. */
void clua_hush_end(clua_hush hush);

#endif
