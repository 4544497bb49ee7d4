/* Fourier transforms along one axis. What an engine refuses, lua/clua/fft/dft.lua composes from what it
 * takes. */
#ifndef CLUA_OPS_FFT_H
#define CLUA_OPS_FFT_H

#include "graph/array.h"

/* The inverses divide by the length. The spectrum of n real numbers has n / 2 + 1 elements, and TO_REAL
 * ignores the imaginary parts that symmetry makes zero. */
typedef enum { CLUA_FFT_FORWARD, CLUA_FFT_INVERSE, CLUA_FFT_FROM_REAL, CLUA_FFT_TO_REAL } clua_fft_kind;

typedef struct {
    clua_fft_kind kind;
    int axis;
    int64_t length;  /* of the signal; at least 2 */
    bool expendable; /* nothing else will read the input, so it may be overwritten or become the result */
} clua_fft_request;

typedef enum {
    CLUA_FFT_ACCEPTED,
    CLUA_FFT_NEEDS_COMPLEX,
    CLUA_FFT_NEEDS_ROWS, /* the axis must be the innermost in memory */
    CLUA_FFT_NEEDS_SMALL_FACTORS,
    CLUA_FFT_NEEDS_SHORTER
} clua_fft_verdict;

/* The input is any view that is not empty, of the dtype and length that the request implies. If the verdict
 * is not ACCEPTED, nothing is evaluated and there is no result. The result's axes lie in memory in the same
 * order as the input's. */
bool clua_fft_transform(const clua_array *input, const clua_fft_request *request, clua_fft_verdict *verdict,
                        clua_array *result, clua_error *error);

#endif
