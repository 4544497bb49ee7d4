/* What an FFT engine provides. */
#ifndef CLUA_OPS_FFT_ENGINE_H
#define CLUA_OPS_FFT_ENGINE_H

#include "ops/fft/problem.h"
#include "runtime/command.h"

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

#endif
