/* The engine for CPUs, which runs kernels/skeletons/fft_lanes.cl. The libraries' kernels, shaped for GPUs,
 * are several times slower there, and take seconds to build for each new shape. */
#include "exec/cache.h"
#include "ops/fft/engine.h"

#include <math.h>
#include <stdlib.h>

enum {
    LARGEST_FACTOR = 127, /* a pass costs in proportion to its radix: beyond this, Bluestein's method wins */
    LONGEST = 16384,      /* keeps a work-item's scratch in cache */
    LANES = 16,
    ITEMS_PER_CORE = 4
};

typedef struct {
    clua_fft_plan base;
    cl_mem roots;
    size_t items;
} lanes_plan;

static clua_fft_verdict judge(const clua_context *context, const clua_fft_problem *problem) {
    (void)context;
    bool smooth = clua_fft_is_smooth(problem->length, LARGEST_FACTOR);
    if (smooth && problem->length <= LONGEST) return CLUA_FFT_ACCEPTED;
    if (clua_fft_is_real(problem->kind)) return CLUA_FFT_NEEDS_COMPLEX;
    return smooth ? CLUA_FFT_NEEDS_SHORTER : CLUA_FFT_NEEDS_SMALL_FACTORS;
}

/* exp(-2 pi i k / n), from the nearest quarter turn, so that those are exact. */
static cl_double2 root_of_unity(int64_t k, int64_t n) {
    int64_t quarters = (8 * k + n) / (2 * n);
    double angle = M_PI_2 * (double)(4 * k - quarters * n) / (double)n;
    cl_double2 root = {{cos(angle), -sin(angle)}};
    for (; quarters > 0; quarters--) root = (cl_double2){{root.s[1], -root.s[0]}};
    return root;
}

static cl_mem make_roots(const clua_fft_plan *plan, clua_error *error) {
    const clua_fft_problem *problem = &plan->problem;
    size_t size = (size_t)problem->length * clua_fft_complex_size(problem);
    void *table = clua_allocate(size, error);
    if (!table) return NULL;
    for (int64_t k = 0; k < problem->length; k++) {
        cl_double2 root = root_of_unity(k, problem->length);
        if (problem->is_double)
            ((cl_double2 *)table)[k] = root;
        else
            ((cl_float2 *)table)[k] = (cl_float2){{(float)root.s[0], (float)root.s[1]}};
    }
    cl_int status;
    cl_mem roots =
        clCreateBuffer(plan->context->handle, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, size, table, &status);
    free(table);
    return clua_status_check(status, "clCreateBuffer", error) ? roots : NULL;
}

static bool prepare(clua_fft_plan *base, clua_error *error) {
    lanes_plan *plan = (lanes_plan *)base;
    const clua_fft_problem *problem = &base->problem;
    size_t bundles = (size_t)(problem->outer * problem->inner + LANES - 1) / LANES;
    size_t most_items = (size_t)ITEMS_PER_CORE * base->context->device.compute_units;
    plan->items = bundles < most_items ? bundles : most_items;
    base->scratch_size = plan->items * 2 * (size_t)problem->length * LANES * clua_fft_complex_size(problem);
    base->max_offset = SIZE_MAX;
    base->works_in_place = !clua_fft_is_real(problem->kind);
    plan->roots = make_roots(base, error);
    return plan->roots != NULL;
}

static cl_int set_arguments(cl_kernel kernel, const lanes_plan *plan, const clua_fft_operands *operands) {
    const clua_fft_problem *problem = &plan->base.problem;
    const cl_mem buffers[] = {operands->input->memory, operands->output->memory, operands->scratch->memory,
                              plan->roots};
    const cl_long numbers[] = {(cl_long)(operands->offset / (clua_fft_complex_size(problem) / 2)),
                               problem->outer, problem->length, problem->inner, problem->kind};
    cl_int status = CL_SUCCESS;
    cl_uint index = 0;
    for (size_t k = 0; k < CLUA_COUNT(buffers) && !status; k++)
        status = clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffers[k]);
    for (size_t k = 0; k < CLUA_COUNT(numbers) && !status; k++)
        status = clSetKernelArg(kernel, index++, sizeof(cl_long), &numbers[k]);
    return status;
}

static bool run(clua_fft_plan *base, const clua_fft_operands *operands, clua_error *error) {
    const lanes_plan *plan = (lanes_plan *)base;
    const char *holes = base->problem.is_double ? "#define DOUBLE" : "";
    const clua_built *kernel =
        clua_kernel_fetch(base->context, "kernels/skeletons/fft_lanes.cl", holes, "fft", error);
    if (!kernel) return false;
    clua_launch launch = {.kernel = kernel->handle,
                          .dimensions = 1,
                          .global = {plan->items},
                          .group = {1},
                          .name = "fft",
                          .bytes = clua_fft_traffic(&base->problem)};
    return clua_status_check(set_arguments(kernel->handle, plan, operands), "clSetKernelArg", error) &&
           clua_queue_launch(base->context, &launch, error);
}

static void release(clua_fft_plan *base) {
    const lanes_plan *plan = (lanes_plan *)base;
    if (plan->roots) clReleaseMemObject(plan->roots);
}

const clua_fft_engine clua_fft_lanes = {sizeof(lanes_plan), judge, prepare, run, release};
