/* The wrapped functions. CMake takes their names from the lines that start with a macro's. */
#include "shim.h"

#include "sharing.h"

#include <CL/cl_gl.h>
#include <dlfcn.h>
#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

fault_plan fault;

bool fault_strikes(fault_kind kind, const char *call) {
    if (!fault.armed || kind != fault.kind) return false;
    if (++fault.calls == fault.first) fault.hit = call;
    return fault.calls >= fault.first && fault.calls <= fault.last;
}

#define WRAP(name) __typeof__(name) __real_##name, __wrap_##name

WRAP(malloc);
WRAP(calloc);
WRAP(realloc);
WRAP(posix_memalign);
WRAP(free);
WRAP(newlocale);
WRAP(freelocale);

static bool lacks_memory(const char *call) {
    if (!fault_strikes(FAULT_MALLOC, call)) return false;
    errno = ENOMEM;
    return true;
}

static void *taken(void *thing, const char *call) {
    ledger_take(thing, call);
    return thing;
}

void *__wrap_malloc(size_t size) {
    return lacks_memory("malloc") ? NULL : taken(__real_malloc(size), "malloc");
}

void *__wrap_calloc(size_t count, size_t size) {
    return lacks_memory("calloc") ? NULL : taken(__real_calloc(count, size), "calloc");
}

void *__wrap_realloc(void *memory, size_t size) {
    if (lacks_memory("realloc")) return NULL;
    ledger_drop(memory);
    return taken(__real_realloc(memory, size), "realloc");
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t size) {
    int status = lacks_memory("posix_memalign") ? ENOMEM : __real_posix_memalign(memory, alignment, size);
    if (status == 0) ledger_take(*memory, "posix_memalign");
    return status;
}

/* What the C library allocates for clua is not in the ledger. */
void __wrap_free(void *memory) {
    ledger_drop(memory);
    __real_free(memory);
}

locale_t __wrap_newlocale(int mask, const char *name, locale_t base) {
    return lacks_memory("newlocale") ? NULL : taken(__real_newlocale(mask, name, base), "newlocale");
}

void __wrap_freelocale(locale_t locale) {
    ledger_drop(locale);
    __real_freelocale(locale);
}

/* Lists of n parameters with the given types, and of their names. */
#define TYPED_1(A) A p1
#define TYPED_2(A, ...) A p2, TYPED_1(__VA_ARGS__)
#define TYPED_3(A, ...) A p3, TYPED_2(__VA_ARGS__)
#define TYPED_4(A, ...) A p4, TYPED_3(__VA_ARGS__)
#define TYPED_5(A, ...) A p5, TYPED_4(__VA_ARGS__)
#define TYPED_6(A, ...) A p6, TYPED_5(__VA_ARGS__)
#define TYPED_7(A, ...) A p7, TYPED_6(__VA_ARGS__)
#define TYPED_8(A, ...) A p8, TYPED_7(__VA_ARGS__)
#define TYPED_9(A, ...) A p9, TYPED_8(__VA_ARGS__)
#define NAMES_1 p1
#define NAMES_2 p2, NAMES_1
#define NAMES_3 p3, NAMES_2
#define NAMES_4 p4, NAMES_3
#define NAMES_5 p5, NAMES_4
#define NAMES_6 p6, NAMES_5
#define NAMES_7 p7, NAMES_6
#define NAMES_8 p8, NAMES_7
#define NAMES_9 p9, NAMES_8

/* A single failure has the status that clua tries hardest to recover from. */
static cl_int opencl_status(const char *call) {
    sharing_note(call);
    if (!fault_strikes(FAULT_OPENCL, call)) return CL_SUCCESS;
    return fault.first == fault.last ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_HOST_MEMORY;
}

#define CALL_THEN(name, success, n, ...)                \
    WRAP(name);                                         \
    cl_int __wrap_##name(TYPED_##n(__VA_ARGS__)) {      \
        cl_int status = opencl_status(#name);           \
        if (!status) status = __real_##name(NAMES_##n); \
        if (!status) success;                           \
        return status;                                  \
    }

#define CALL(name, n, ...) CALL_THEN(name, (void)0, n, __VA_ARGS__)
#define RETAIN(name, type) CALL_THEN(name, ledger_take(p1, #name), 1, type)
#define ENQUEUE(name, n, ...)                                                                       \
    CALL_THEN(name, ledger_take(p1 ? *p1 : NULL, #name), n, __VA_ARGS__, cl_uint, const cl_event *, \
              cl_event *)

/* When a wait fails, what it waited for has ended, in one way or another. */
#define WAIT(name, n, ...)                             \
    WRAP(name);                                        \
    cl_int __wrap_##name(TYPED_##n(__VA_ARGS__)) {     \
        cl_int status = __real_##name(NAMES_##n);      \
        return status ? status : opencl_status(#name); \
    }

#define CREATE(name, type, n, ...)                                     \
    WRAP(name);                                                        \
    type __wrap_##name(TYPED_##n(__VA_ARGS__, cl_int *)) {             \
        cl_int status = opencl_status(#name);                          \
        if (p1) *p1 = status;                                          \
        return status ? NULL : taken(__real_##name(NAMES_##n), #name); \
    }

#define RELEASE(name, type)                              \
    WRAP(name);                                          \
    cl_int __wrap_##name(type thing) {                   \
        if (!ledger_drop(thing)) ledger_complain(#name); \
        return __real_##name(thing);                     \
    }

typedef void(CL_CALLBACK *context_callback)(const char *, const void *, size_t, void *);
typedef void(CL_CALLBACK *build_callback)(cl_program, void *);
typedef void(CL_CALLBACK *memory_callback)(cl_mem, void *);

WRAP(clEnqueueMapBuffer);
void *__wrap_clEnqueueMapBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocking, cl_map_flags flags,
                                size_t offset, size_t size, cl_uint count, const cl_event *after,
                                cl_event *event, cl_int *status) {
    if ((*status = opencl_status("clEnqueueMapBuffer"))) return NULL;
    void *address =
        __real_clEnqueueMapBuffer(queue, memory, blocking, flags, offset, size, count, after, event, status);
    if (address && event) ledger_take(*event, "clEnqueueMapBuffer");
    return address;
}

/* The calls that share with GL never reach the driver: see sharing.c. */
#define PRETEND(name)                                                                                \
    WRAP(name);                                                                                      \
    cl_int __wrap_##name(                                                                            \
        TYPED_6(cl_command_queue, cl_uint, const cl_mem *, cl_uint, const cl_event *, cl_event *)) { \
        return p6 && p5 == 1 && *p4 && !p3 && !p2 && !p1 ? opencl_status(#name) : CL_INVALID_VALUE;  \
    }

WRAP(clCreateFromGLBuffer);
cl_mem __wrap_clCreateFromGLBuffer(cl_context context, cl_mem_flags flags, cl_GLuint name, cl_int *status) {
    if ((*status = opencl_status("clCreateFromGLBuffer"))) return NULL;
    return taken(sharing_create(context, flags, name, status), "clCreateFromGLBuffer");
}

WRAP(dlsym);
void *__wrap_dlsym(void *library, const char *name) {
    return strcmp(name, "glFinish") == 0 ? (void *)sharing_finish_gl : __real_dlsym(library, name);
}

/* clang-format off */
CALL(clBuildProgram, 6, cl_program, cl_uint, const cl_device_id *, const char *, build_callback, void *)
CALL(clFlush, 1, cl_command_queue)
CALL(clGetCommandQueueInfo, 5, cl_command_queue, cl_command_queue_info, size_t, void *, size_t *)
CALL(clGetDeviceIDs, 5, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
CALL(clGetDeviceInfo, 5, cl_device_id, cl_device_info, size_t, void *, size_t *)
CALL(clGetEventInfo, 5, cl_event, cl_event_info, size_t, void *, size_t *)
CALL(clGetEventProfilingInfo, 5, cl_event, cl_profiling_info, size_t, void *, size_t *)
CALL(clGetKernelArgInfo, 6, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *)
CALL(clGetKernelInfo, 5, cl_kernel, cl_kernel_info, size_t, void *, size_t *)
CALL(clGetKernelWorkGroupInfo, 6, cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t, void *, size_t *)
CALL(clGetMemObjectInfo, 5, cl_mem, cl_mem_info, size_t, void *, size_t *)
CALL(clGetPlatformIDs, 3, cl_uint, cl_platform_id *, cl_uint *)
CALL(clGetPlatformInfo, 5, cl_platform_id, cl_platform_info, size_t, void *, size_t *)
CALL(clGetProgramBuildInfo, 6, cl_program, cl_device_id, cl_program_build_info, size_t, void *, size_t *)
CALL(clGetProgramInfo, 5, cl_program, cl_program_info, size_t, void *, size_t *)
CALL(clGetSupportedImageFormats, 6, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint, cl_image_format *, cl_uint *)
CALL(clSetKernelArg, 4, cl_kernel, cl_uint, size_t, const void *)
CALL(clSetMemObjectDestructorCallback, 3, cl_mem, memory_callback, void *)

CALL_THEN(clCreateSubDevices, for (cl_uint k = 0; p2 && k < p3; k++) ledger_take(p2[k], "clCreateSubDevices"),
          5, cl_device_id, const cl_device_partition_property *, cl_uint, cl_device_id *, cl_uint *)

CALL_THEN(clGetContextInfo, sharing_amend(p4, p2), 5, cl_context, cl_context_info, size_t, void *, size_t *)
PRETEND(clEnqueueAcquireGLObjects)
PRETEND(clEnqueueReleaseGLObjects)

CREATE(clCreateBuffer, cl_mem, 5, cl_context, cl_mem_flags, size_t, void *)
CREATE(clCreateCommandQueue, cl_command_queue, 4, cl_context, cl_device_id, cl_command_queue_properties)
CREATE(clCreateContext, cl_context, 6, const cl_context_properties *, cl_uint, const cl_device_id *,
       context_callback, void *)
CREATE(clCreateImage, cl_mem, 6, cl_context, cl_mem_flags, const cl_image_format *, const cl_image_desc *, void *)
CREATE(clCreateKernel, cl_kernel, 3, cl_program, const char *)
CREATE(clCreateProgramWithBinary, cl_program, 7, cl_context, cl_uint, const cl_device_id *, const size_t *,
       const unsigned char **, cl_int *)
CREATE(clCreateProgramWithSource, cl_program, 5, cl_context, cl_uint, const char **, const size_t *)
CREATE(clCreateSampler, cl_sampler, 5, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode)
CREATE(clCreateSubBuffer, cl_mem, 5, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *)

ENQUEUE(clEnqueueBarrierWithWaitList, 4, cl_command_queue)
ENQUEUE(clEnqueueCopyBuffer, 9, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t)
ENQUEUE(clEnqueueCopyBufferToImage, 9, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *, const size_t *)
ENQUEUE(clEnqueueCopyImageToBuffer, 9, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *, size_t)
ENQUEUE(clEnqueueFillBuffer, 9, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t)
ENQUEUE(clEnqueueMarkerWithWaitList, 4, cl_command_queue)
ENQUEUE(clEnqueueNDRangeKernel, 9, cl_command_queue, cl_kernel, cl_uint, const size_t *, const size_t *,
        const size_t *)
ENQUEUE(clEnqueueReadBuffer, 9, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *)
ENQUEUE(clEnqueueUnmapMemObject, 6, cl_command_queue, cl_mem, void *)
ENQUEUE(clEnqueueWriteBuffer, 9, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *)

WAIT(clFinish, 1, cl_command_queue)
WAIT(clWaitForEvents, 2, cl_uint, const cl_event *)

RETAIN(clRetainCommandQueue, cl_command_queue)
RETAIN(clRetainContext, cl_context)
RETAIN(clRetainDevice, cl_device_id)
RETAIN(clRetainEvent, cl_event)
RETAIN(clRetainMemObject, cl_mem)
RETAIN(clRetainProgram, cl_program)

RELEASE(clReleaseCommandQueue, cl_command_queue)
RELEASE(clReleaseContext, cl_context)
RELEASE(clReleaseDevice, cl_device_id)
RELEASE(clReleaseEvent, cl_event)
RELEASE(clReleaseKernel, cl_kernel)
RELEASE(clReleaseMemObject, cl_mem)
RELEASE(clReleaseProgram, cl_program)
RELEASE(clReleaseSampler, cl_sampler)
/* clang-format on */
