/* What the engines with kernels of our own share: a table of roots of unity, and the form of a launch. */
#ifndef CLUA_OPS_FFT_OWN_H
#define CLUA_OPS_FFT_OWN_H

#include "ops/fft/engine.h"

typedef struct {
    clua_fft_plan base;
    cl_mem roots; /* exp(-2 pi i k / length) for each k below the length */
} clua_fft_own_plan;

/* For a plan that is a clua_fft_own_plan, as is that of the two below. */
bool clua_fft_own_prepare(clua_fft_plan *plan, clua_error *error);
void clua_fft_own_release(clua_fft_plan *plan);

/* The kernel takes the input, the output, the roots and any scratch; then, each as a long, the input's offset
 * in real numbers, and the problem's outer, length, inner and kind. */
bool clua_fft_own_launch(const clua_fft_plan *plan, const clua_fft_operands *operands, cl_kernel kernel,
                         size_t groups, size_t group, clua_error *error);

#endif
