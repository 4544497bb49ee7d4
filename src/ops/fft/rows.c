/* The engine for real rows on a GPU, which runs kernels/skeletons/fft_rows.cl. The libraries transform such a
 * row as complex numbers at its whole length, which is twice the work and twice the local memory. On an
 * H100 this takes 0.9 of VkFFT's time at length 1024, 0.7 at 1000, and 0.4 at 16384. */
#include "exec/cache.h"
#include "ops/fft/own.h"

enum {
    LARGEST_RADIX = 16,
    LARGEST_FACTOR = 7,
    PER_ITEM = 16,
    SHORTEST = 64, /* below this a row's accesses are too narrow for the memory */
    LEAST_GROUP = 128,
    LARGEST_GROUP = 256
};

static int64_t group_size(const clua_fft_problem *problem) {
    return problem->length / 2 <= (int64_t)LEAST_GROUP * PER_ITEM ? LEAST_GROUP : LARGEST_GROUP;
}

/* A row too long for the largest group has twice as much for each item, and is exchanged in two parts. Twice
 * the items instead take 1.09 times as long at 16384 on an H100. */
static int64_t count_parts(const clua_fft_problem *problem) {
    return problem->length / 2 <= (int64_t)LARGEST_GROUP * PER_ITEM ? 1 : 2;
}

static int64_t rows_per_group(const clua_fft_problem *problem) {
    return group_size(problem) * PER_ITEM * count_parts(problem) / (problem->length / 2);
}

static clua_fft_verdict judge(const clua_context *context, const clua_fft_problem *problem) {
    if (!clua_fft_is_real(problem->kind) || problem->length % 2 == 1 || problem->length < SHORTEST)
        return CLUA_FFT_NEEDS_COMPLEX;
    if (problem->inner > 1) return CLUA_FFT_NEEDS_ROWS;
    if (!clua_fft_is_smooth(problem->length, LARGEST_FACTOR)) return CLUA_FFT_NEEDS_SMALL_FACTORS;
    clua_device_profile profile = clua_context_profile(context);
    int64_t group = group_size(problem);
    int64_t local_bytes = group * (PER_ITEM + 1) * (int64_t)clua_fft_complex_size(problem);
    bool fits =
        rows_per_group(problem) > 0 && group <= profile.max_group_size && local_bytes <= profile.local_memory;
    return fits ? CLUA_FFT_ACCEPTED : CLUA_FFT_NEEDS_SHORTER;
}

/* The powers of two come first, as the kernel's gaps in local memory suit them. */
static int next_radix(int left) {
    for (int radix = LARGEST_RADIX; radix > 1; radix /= 2)
        if (left % radix == 0) return radix;
    return left % 3 == 0 ? 3 : left % 5 == 0 ? 5 : left % LARGEST_FACTOR == 0 ? LARGEST_FACTOR : 1;
}

static const clua_built *fetch_kernel(const clua_fft_plan *plan, size_t offset, clua_error *error) {
    const clua_fft_problem *problem = &plan->problem;
    int half = (int)problem->length / 2, group = (int)group_size(problem);
    clua_text holes = {0};
    clua_text_format(&holes, "#define REAL %s\n#define HALF %d\n#define ROWS %d\n#define GROUP %d\n",
                     problem->is_double ? "double" : "float", half, (int)rows_per_group(problem), group);
    clua_text_format(&holes, "#define PARTS %d\n#define TO_REAL %d\n#define ALIGNED %d\n",
                     (int)count_parts(problem), problem->kind == CLUA_FFT_TO_REAL,
                     offset % clua_fft_complex_size(problem) == 0);
    clua_text_format(&holes, "#define FIRST_RADIX %d\n#define PASSES", next_radix(half));
    for (int done = 1, radix; done < half; done *= radix) {
        radix = next_radix(half / done);
        clua_text_format(&holes, " PASS(%d, %d, %d)", done, radix, next_radix(half / done / radix));
    }
    const clua_built *kernel = NULL;
    if (clua_text_check(&holes, error))
        kernel = clua_kernel_fetch(plan->context, "kernels/skeletons/fft_rows.cl", holes.data, "fft", error);
    clua_text_free(&holes);
    return kernel && clua_context_admit(plan->context, kernel->needs, (size_t)group, error) ? kernel : NULL;
}

/* A kernel that does not fit must show here, while a function is recorded, and not when it is replayed. */
static bool prepare(clua_fft_plan *plan, clua_error *error) {
    return fetch_kernel(plan, 0, error) && clua_fft_own_prepare(plan, error);
}

static bool run(clua_fft_plan *plan, const clua_fft_operands *operands, clua_error *error) {
    const clua_fft_problem *problem = &plan->problem;
    const clua_built *kernel = fetch_kernel(plan, operands->offset, error);
    int64_t rows = rows_per_group(problem), groups = (problem->outer + rows - 1) / rows;
    return kernel && clua_fft_own_launch(plan, operands, kernel->handle, (size_t)groups,
                                         (size_t)group_size(problem), error);
}

const clua_fft_engine clua_fft_rows = {sizeof(clua_fft_own_plan), judge, prepare, run, clua_fft_own_release};
