/* What an FFT engine provides. */
#ifndef CLUA_OPS_FFT_ENGINE_H
#define CLUA_OPS_FFT_ENGINE_H

#include "ops/fft.h"
#include "runtime/queue.h"

/* A transform along the middle axis of a row-major array of shape (outer, length, inner). */
typedef struct {
    int64_t outer, length, inner;
    clua_fft_kind kind;
    bool is_double;
} clua_fft_problem;

typedef struct clua_fft_engine clua_fft_engine;

/* The first member of each engine's own plan. The engine fills in the second group. */
typedef struct {
    const clua_fft_engine *engine;
    clua_context *context;
    clua_fft_problem problem;

    size_t scratch_size;
    size_t max_offset; /* how far into its block the input may begin, in bytes */
    bool works_in_place, spoils_input;
} clua_fft_plan;

typedef struct {
    clua_block *input, *output;
    clua_block *scratch; /* NULL if the plan asks for none */
    size_t offset;       /* of the input, in bytes */
} clua_fft_operands;

struct clua_fft_engine {
    size_t plan_size;
    clua_fft_verdict (*judge)(const clua_context *context, const clua_fft_problem *problem);
    bool (*prepare)(clua_fft_plan *plan, clua_error *error);
    /* The default queue has claimed the blocks. */
    bool (*run)(clua_fft_plan *plan, const clua_fft_operands *operands, clua_error *error);
    void (*release)(clua_fft_plan *plan); /* also after `prepare` has failed */
};

extern const clua_fft_engine clua_fft_clfft, clua_fft_vkfft, clua_fft_lanes, clua_fft_rows;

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
