/* The VkFFT engine. VkFFT is one header, so the calls that it makes can be redirected: its kernels are built
 * through the disk cache and launched like our own, its failures keep OpenCL's status and leak
 * nothing, and it neither prints nor sets the process's locale. On PoCL with a Xeon, a process's first
 * transform of a known shape takes 12 ms so, and 71 ms with only the driver's cache. */
#include "ops/fft/engine.h"

#ifdef CLUA_HAS_VKFFT

#include "base/c_locale.h"
#include "base/list.h"
#include "runtime/build.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
    clua_context *context;
    clua_error *error;
    bool failed; /* `error` has been filled in */
    uint64_t bytes;
    clua_link holdings;
} caller;

/* Set on the way into VkFFT, whose calls back carry nothing of ours. */
static _Thread_local caller *from;

/* VkFFT forgets some of what it has made, above all when it fails, so the plan lists it. */
typedef struct {
    clua_link link;
    void *object; /* OpenCL's, or NULL for plain memory */
    void (*release)(void *object);
    max_align_t memory[];
} holding;

static void *allocate(size_t size, bool zeroed) {
    holding *held = zeroed ? calloc(1, sizeof *held + size) : malloc(sizeof *held + size);
    if (!held) return NULL;
    held->object = NULL;
    clua_list_append(&from->holdings, &held->link);
    return held->memory;
}

static void give_up(holding *held) {
    clua_list_remove(&held->link);
    if (held->object) held->release(held->object);
    free(held);
}

static void deallocate(void *memory) {
    if (memory) give_up(CLUA_MEMBER_OF(memory, holding, memory));
}

static cl_int note(cl_int status, const char *call) {
    if (!from->failed) from->failed = !clua_status_check(status, call, from->error);
    return status;
}

static void *hold(void *object, void (*release)(void *), cl_int *status, const char *call) {
    if (note(*status, call) != CL_SUCCESS) return NULL;
    holding *held = clua_allocate(sizeof *held, from->error);
    if (held) {
        *held = (holding){.object = object, .release = release};
        clua_list_append(&from->holdings, &held->link);
        return object;
    }
    release(object);
    from->failed = true;
    *status = CL_OUT_OF_HOST_MEMORY;
    return NULL;
}

static cl_int drop(const void *object) {
    for (clua_link *link = clua_list_first(&from->holdings); link;
         link = clua_list_next(&from->holdings, link)) {
        holding *held = CLUA_MEMBER_OF(link, holding, link);
        if (!object || held->object != object) continue;
        give_up(held);
        break;
    }
    return CL_SUCCESS;
}

static void release_buffer(void *buffer) {
    clReleaseMemObject(buffer);
}

static void release_queue(void *queue) {
    clReleaseCommandQueue(queue);
}

static void release_program(void *program) {
    clReleaseProgram(program);
}

static void release_kernel(void *kernel) {
    clReleaseKernel(kernel);
}

static cl_program build_kernel(const char *source, cl_int *status) {
    cl_program program = clua_build_generated(from->context, source, "", from->error);
    from->failed |= !program;
    *status = program ? CL_SUCCESS : CL_BUILD_PROGRAM_FAILURE;
    return hold(program, release_program, status, "clBuildProgram");
}

/* VkFFT sizes its groups by the device's limit, and not by the kernel's. */
static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status) {
    const clua_device *device = &from->context->device;
    cl_kernel kernel = hold(clCreateKernel(program, name, status), release_kernel, status, "clCreateKernel");
    if (!kernel) return NULL;
    size_t group[3] = {0};
    clua_kernel_needs needs;
    *status = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof group,
                                       group, NULL);
    if (!*status && !clua_device_ask_kernel(device, kernel, &needs, from->error))
        from->failed = true, *status = CL_INVALID_KERNEL;
    if (!*status && group[0] * group[1] * group[2] > needs.largest_group)
        *status = CL_INVALID_WORK_GROUP_SIZE;
    return note(*status, "VkFFT's kernel") == CL_SUCCESS ? kernel : NULL;
}

/* While planning, VkFFT fills its tables on a queue of its own. */
static cl_int launch_kernel(cl_command_queue queue, cl_kernel kernel, const size_t *global,
                            const size_t *group) {
    if (queue != clua_queue_handle(from->context->queue))
        return note(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, group, 0, NULL, NULL),
                    "clEnqueueNDRangeKernel");
    clua_launch launch = {.kernel = kernel,
                          .dimensions = 3,
                          .global = {global[0], global[1], global[2]},
                          .group = {group[0], group[1], group[2]},
                          .name = "fft",
                          .bytes = from->bytes};
    from->failed |= !clua_queue_launch(from->context, &launch, from->error);
    return from->failed ? CL_INVALID_OPERATION : CL_SUCCESS;
}

/* VkFFT sizes its groups to fill this. With all that a CPU has, they overflow the stacks of PoCL. */
static uint64_t local_memory_of(const clua_device *device) {
    enum { MOST_ON_A_CPU = 64 << 10 };
    return device->is_cpu && device->local_memory > MOST_ON_A_CPU ? MOST_ON_A_CPU : device->local_memory;
}

static cl_int ask_device(cl_device_id id, cl_device_info name, size_t size, void *value, size_t *length) {
    cl_int status = note(clGetDeviceInfo(id, name, size, value, length), "clGetDeviceInfo");
    if (name == CL_DEVICE_LOCAL_MEM_SIZE) *(cl_ulong *)value = local_memory_of(&from->context->device);
    return status;
}

#define malloc(size) allocate(size, false)
#define calloc(count, size) allocate((count) * (size), true)
#define free(memory) deallocate(memory)
#define clCreateProgramWithSource(handle, count, sources, lengths, status) build_kernel(*(sources), status)
#define clBuildProgram(...) CL_SUCCESS
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, group, ...) \
    launch_kernel(queue, kernel, global, group)
#define clCreateBuffer(handle, flags, size, host, status) \
    hold(clCreateBuffer(handle, flags, size, host, status), release_buffer, status, "clCreateBuffer")
#define clCreateCommandQueue(handle, device, properties, status)                          \
    hold(clCreateCommandQueue(handle, device, properties, status), release_queue, status, \
         "clCreateCommandQueue")
#define clCreateKernel create_kernel
#define clReleaseCommandQueue drop
#define clReleaseKernel drop
#define clReleaseMemObject drop
#define clReleaseProgram drop
#define clEnqueueWriteBuffer(...) note(clEnqueueWriteBuffer(__VA_ARGS__), "clEnqueueWriteBuffer")
#define clFinish(queue) note(clFinish(queue), "clFinish")
#define clGetDeviceInfo ask_device
#define clSetKernelArg(...) note(clSetKernelArg(__VA_ARGS__), "clSetKernelArg")
#define setlocale(...) NULL
#undef printf
#define printf(...) (void)0
#define VKFFT_BACKEND 3
#include <vkFFT.h>

typedef struct {
    clua_fft_plan base;
    caller caller;
    VkFFTApplication application;
    bool initialized;
    /* VkFFT keeps the addresses of these. */
    cl_command_queue queue;
    cl_mem input, output, scratch;
    uint64_t scratch_size;
} vkfft_plan;

enum { LARGEST_RADIX = 13 };

/* A real transform that does not fit in local memory is done at half its length, which must then be even.
 * Bluestein's method pads to at most four times the length. Its real form is wrong on PoCL 7.1, so it is used
 * only on NVIDIA's driver, where it is known to be right. */
static clua_fft_verdict judge(const clua_context *context, const clua_fft_problem *problem) {
    if (!clua_fft_is_real(problem->kind)) return CLUA_FFT_ACCEPTED;
    if (!context->device.capability && !clua_fft_is_smooth(problem->length, LARGEST_RADIX))
        return CLUA_FFT_NEEDS_COMPLEX;
    bool fits =
        4 * (uint64_t)problem->length * clua_fft_complex_size(problem) < local_memory_of(&context->device);
    if (problem->length % 2 == 1 && !fits) return CLUA_FFT_NEEDS_COMPLEX;
    return problem->inner > 1 ? CLUA_FFT_NEEDS_ROWS : CLUA_FFT_ACCEPTED;
}

static bool check(const vkfft_plan *plan, VkFFTResult result, const char *call, clua_error *error) {
    if (result == VKFFT_SUCCESS || plan->caller.failed) return result == VKFFT_SUCCESS;
    if (result == VKFFT_ERROR_MALLOC_FAILED || result == VKFFT_ERROR_FAILED_TO_ALLOCATE)
        return clua_fail_memory(error, "%s ran out of memory", call);
    return clua_fail(error, "%s failed with VkFFT's status %d", call, (int)result);
}

static void set_shape(VkFFTConfiguration *configuration, const clua_fft_problem *problem) {
    bool strided = problem->inner > 1;
    configuration->FFTdim = strided ? 2 : 1;
    configuration->omitDimension[0] = strided;
    configuration->size[0] = (uint64_t)(strided ? problem->inner : problem->length);
    configuration->size[1] = (uint64_t)(strided ? problem->length : 1);
    configuration->inputBufferStride[0] = configuration->size[0];
    configuration->numberBatches = (uint64_t)problem->outer;
    configuration->useUint64 = problem->outer * problem->length * problem->inner >= 1 << 29;
}

/* VkFFT calls the real side of a real transform its input, whichever way it goes. */
static VkFFTConfiguration configure(vkfft_plan *plan) {
    const clua_fft_problem *problem = &plan->base.problem;
    bool to_real = problem->kind == CLUA_FFT_TO_REAL;
    VkFFTConfiguration configuration = {
        .device = &plan->base.context->device.id,
        .context = &plan->base.context->handle,
        .doublePrecision = problem->is_double,
        /* Without a table it calls native_sin, which is known to be accurate enough only on NVIDIA. */
        .useLUT = !plan->base.context->device.capability,
        .normalize = true,
        .makeForwardPlanOnly = !clua_fft_is_inverse(problem->kind),
        .makeInversePlanOnly = clua_fft_is_inverse(problem->kind),
        .performR2C = clua_fft_is_real(problem->kind),
        .disableMergeSequencesR2C =
            true, /* or a NaN, or an imaginary constant term, leaks into the next row */
        .isInputFormatted = true,
        .inverseReturnToInputBuffer = to_real,
        .inputBuffer = to_real ? &plan->output : &plan->input,
        .buffer = to_real ? &plan->input : &plan->output,
        .specifyOffsetsAtLaunch = true,
        .userTempBuffer = true,
        .tempBuffer = &plan->scratch,
        .tempBufferSize = &plan->scratch_size,
    };
    set_shape(&configuration, problem);
    return configuration;
}

/* VkFFT writes its constants with sprintf. */
static VkFFTResult initialize(vkfft_plan *plan) {
    locale_t before = clua_c_locale_begin();
    VkFFTResult result = initializeVkFFT(&plan->application, configure(plan));
    clua_c_locale_end(before);
    return result;
}

static VkFFTPlan *schedule_of(const vkfft_plan *plan) {
    const VkFFTApplication *application = &plan->application;
    return application->localFFTPlan ? application->localFFTPlan : application->localFFTPlan_inverse;
}

static bool prepare(clua_fft_plan *base, clua_error *error) {
    vkfft_plan *plan = (vkfft_plan *)base;
    const clua_fft_problem *problem = &base->problem;
    plan->scratch_size = clua_fft_spectrum_size(problem); /* raised if it pads */
    plan->queue = clua_queue_handle(base->context->queue);
    plan->caller = (caller){.context = base->context, .error = error, .bytes = clua_fft_traffic(problem)};
    from = &plan->caller;
    plan->initialized = check(plan, initialize(plan), "initializeVkFFT", error);
    if (!plan->initialized) return false;

    const VkFFTPlan *schedule = schedule_of(plan);
    if (schedule->numAxisUploads[problem->inner > 1] > 1) base->scratch_size = plan->scratch_size;
    base->max_offset = schedule->multiUploadR2C ? 0 : INT32_MAX;
    base->works_in_place = !clua_fft_is_real(problem->kind);
    base->spoils_input = schedule->multiUploadR2C && problem->kind == CLUA_FFT_TO_REAL;
    return true;
}

static bool run(clua_fft_plan *base, const clua_fft_operands *operands, clua_error *error) {
    vkfft_plan *plan = (vkfft_plan *)base;
    plan->caller.error = error;
    plan->caller.failed = false;
    from = &plan->caller;
    plan->input = operands->input->memory;
    plan->output = operands->output->memory;
    plan->scratch = operands->scratch ? operands->scratch->memory : NULL;
    VkFFTLaunchParams parameters = {.commandQueue = &plan->queue};
    if (base->problem.kind == CLUA_FFT_TO_REAL)
        parameters.bufferOffset = operands->offset;
    else
        parameters.inputBufferOffset = operands->offset;
    int direction = clua_fft_is_inverse(base->problem.kind) ? 1 : -1;
    return check(plan, VkFFTAppend(&plan->application, direction, &parameters), "VkFFTAppend", error);
}

static void release(clua_fft_plan *base) {
    vkfft_plan *plan = (vkfft_plan *)base;
    from = &plan->caller;
    if (plan->initialized) deleteVkFFT(&plan->application);
    for (clua_link *left; (left = clua_list_last(&from->holdings));)
        give_up(CLUA_MEMBER_OF(left, holding, link));
}

const clua_fft_engine clua_fft_vkfft = {sizeof(vkfft_plan), judge, prepare, run, release};

#endif
