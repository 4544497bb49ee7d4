#include "ops/fft/own.h"

#include <math.h>
#include <stdlib.h>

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

bool clua_fft_own_prepare(clua_fft_plan *base, clua_error *error) {
    clua_fft_own_plan *plan = (clua_fft_own_plan *)base;
    base->max_offset = SIZE_MAX;
    plan->roots = make_roots(base, error);
    return plan->roots != NULL;
}

void clua_fft_own_release(clua_fft_plan *base) {
    const clua_fft_own_plan *plan = (clua_fft_own_plan *)base;
    if (plan->roots) clReleaseMemObject(plan->roots);
}

static cl_int set_arguments(cl_kernel kernel, const clua_fft_own_plan *plan,
                            const clua_fft_operands *operands) {
    const clua_fft_problem *problem = &plan->base.problem;
    const cl_mem buffers[] = {operands->input->memory, operands->output->memory, plan->roots,
                              operands->scratch ? operands->scratch->memory : NULL};
    const cl_long numbers[] = {(cl_long)(operands->offset / (clua_fft_complex_size(problem) / 2)),
                               problem->outer, problem->length, problem->inner, problem->kind};
    cl_int status = CL_SUCCESS;
    cl_uint index = 0;
    for (size_t k = 0; k < CLUA_COUNT(buffers) && buffers[k] && !status; k++)
        status = clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffers[k]);
    for (size_t k = 0; k < CLUA_COUNT(numbers) && !status; k++)
        status = clSetKernelArg(kernel, index++, sizeof(cl_long), &numbers[k]);
    return status;
}

bool clua_fft_own_launch(const clua_fft_plan *plan, const clua_fft_operands *operands, cl_kernel kernel,
                         size_t groups, size_t group, clua_error *error) {
    clua_launch launch = {.kernel = kernel,
                          .dimensions = 1,
                          .global = {groups * group},
                          .group = {group},
                          .name = "fft",
                          .bytes = clua_fft_traffic(&plan->problem)};
    cl_int status = set_arguments(kernel, (const clua_fft_own_plan *)plan, operands);
    return clua_status_check(status, "clSetKernelArg", error) &&
           clua_queue_launch(plan->context, &launch, error);
}
