/* What an FFT engine is asked to do, and what it may answer. */
#ifndef CLUA_OPS_FFT_PROBLEM_H
#define CLUA_OPS_FFT_PROBLEM_H

#include "runtime/status.h"

/* The inverses divide by the length. The spectrum of n real numbers has n / 2 + 1 elements, and TO_REAL
 * ignores the imaginary parts that symmetry makes zero. */
typedef enum { CLUA_FFT_FORWARD, CLUA_FFT_INVERSE, CLUA_FFT_FROM_REAL, CLUA_FFT_TO_REAL } clua_fft_kind;

/* A transform along the middle axis of a row-major array of shape (outer, length, inner). */
typedef struct {
    int64_t outer, length, inner;
    clua_fft_kind kind;
    bool is_double;
} clua_fft_problem;

typedef enum {
    CLUA_FFT_ACCEPTED,
    CLUA_FFT_NEEDS_COMPLEX,
    CLUA_FFT_NEEDS_ROWS, /* the axis must be the innermost in memory */
    CLUA_FFT_NEEDS_SMALL_FACTORS,
    CLUA_FFT_NEEDS_SHORTER
} clua_fft_verdict;

static inline bool clua_fft_is_real(clua_fft_kind kind) {
    return kind == CLUA_FFT_FROM_REAL || kind == CLUA_FFT_TO_REAL;
}

static inline bool clua_fft_is_inverse(clua_fft_kind kind) {
    return kind == CLUA_FFT_INVERSE || kind == CLUA_FFT_TO_REAL;
}

static inline size_t clua_fft_complex_size(const clua_fft_problem *problem) {
    return problem->is_double ? sizeof(cl_double2) : sizeof(cl_float2);
}

/* The bytes of the complex side. */
static inline size_t clua_fft_spectrum_size(const clua_fft_problem *problem) {
    int64_t length = clua_fft_is_real(problem->kind) ? problem->length / 2 + 1 : problem->length;
    return (size_t)(problem->outer * length * problem->inner) * clua_fft_complex_size(problem);
}

/* About how many bytes one pass reads and writes. */
static inline uint64_t clua_fft_traffic(const clua_fft_problem *problem) {
    return 2 * (uint64_t)clua_fft_spectrum_size(problem);
}

/* Whether no prime factor of `length` is above `largest`. */
static inline bool clua_fft_is_smooth(int64_t length, int largest) {
    for (int factor = 2; factor <= largest && length > 1; factor++)
        while (length % factor == 0) length /= factor;
    return length == 1;
}

#endif
