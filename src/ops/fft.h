/* Fourier transforms along one axis. What an engine refuses, lua/clua/fft/dft.lua composes from what it
 * takes. */
#ifndef CLUA_OPS_FFT_H
#define CLUA_OPS_FFT_H

#include "graph/array.h"
#include "ops/fft/problem.h"

typedef struct {
    clua_fft_kind kind;
    int axis;
    int64_t length;  /* of the signal; at least 2 */
    bool expendable; /* nothing else will read the input, so it may be overwritten or become the result */
} clua_fft_request;

/* The input is any view that is not empty, of the dtype and length that the request implies. If the verdict
 * is not ACCEPTED, nothing is evaluated and there is no result. The result's axes lie in memory in the same
 * order as the input's. */
bool clua_fft_transform(const clua_array *input, const clua_fft_request *request, clua_fft_verdict *verdict,
                        clua_array *result, clua_error *error);

#endif
