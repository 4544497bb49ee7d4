/* The engine for CPUs, which runs kernels/skeletons/fft_lanes.cl. On PoCL with a Xeon, 1024 rows of 1024
 * take it 2.8 ms, VkFFT 4.5 ms and clFFT 6.3 ms. A new length costs it nothing, and them 0.4 s and 1.4 s. */
#include "exec/cache.h"
#include "ops/fft/own.h"

enum {
    LARGEST_FACTOR = 127, /* a pass costs in proportion to its radix: beyond this, Bluestein's method wins */
    LONGEST = 16384,      /* keeps a work-item's scratch in cache */
    LANES = 16,
    ITEMS_PER_CORE = 4
};

static clua_fft_verdict judge(const clua_context *context, const clua_fft_problem *problem) {
    (void)context;
    bool smooth = clua_fft_is_smooth(problem->length, LARGEST_FACTOR);
    if (smooth && problem->length <= LONGEST) return CLUA_FFT_ACCEPTED;
    if (clua_fft_is_real(problem->kind)) return CLUA_FFT_NEEDS_COMPLEX;
    return smooth ? CLUA_FFT_NEEDS_SHORTER : CLUA_FFT_NEEDS_SMALL_FACTORS;
}

static size_t count_items(const clua_fft_plan *plan) {
    size_t bundles = (size_t)(plan->problem.outer * plan->problem.inner + LANES - 1) / LANES;
    size_t most_items = (size_t)ITEMS_PER_CORE * plan->context->device.compute_units;
    return bundles < most_items ? bundles : most_items;
}

static bool prepare(clua_fft_plan *plan, clua_error *error) {
    const clua_fft_problem *problem = &plan->problem;
    plan->scratch_size =
        count_items(plan) * 2 * (size_t)problem->length * LANES * clua_fft_complex_size(problem);
    plan->works_in_place = !clua_fft_is_real(problem->kind);
    return clua_fft_own_prepare(plan, error);
}

static bool run(clua_fft_plan *plan, const clua_fft_operands *operands, clua_error *error) {
    const char *holes = plan->problem.is_double ? "#define DOUBLE" : "";
    const clua_built *kernel = clua_kernel_fetch(
        plan->context, "kernels/lib/transpose.cl kernels/skeletons/fft_lanes.cl", holes, "fft", error);
    return kernel && clua_fft_own_launch(plan, operands, kernel->handle, count_items(plan), 1, error);
}

const clua_fft_engine clua_fft_lanes = {sizeof(clua_fft_own_plan), judge, prepare, run, clua_fft_own_release};
