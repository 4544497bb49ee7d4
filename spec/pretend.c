/* In LD_PRELOAD, makes the device pass for another. Each variable is optional.
 *
 *   PRETEND_VERSION, PRETEND_EXTENSIONS, PRETEND_PLATFORM   texts
 *   PRETEND_TYPE, PRETEND_COMPILER, PRETEND_LITTLE_ENDIAN   numbers, as OpenCL has them
 *   PRETEND_CAPABILITY                                      NVIDIA's, such as 61
 *   PRETEND_LOCAL_MEMORY, PRETEND_ALIGNMENT                 bytes, which are enforced
 *   PRETEND_KERNEL_GROUP                                    every kernel's largest group, which is enforced
 *   PRETEND_IDLE                                            part of the name of kernels that do nothing
 */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Not RTLD_NEXT, which does not see a library that came with a Lua module. */
#define REAL(name) ((__typeof__(name) *)dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), #name))

static cl_ulong number(const char *variable, cl_ulong otherwise) {
    const char *text = getenv(variable);
    return text ? strtoull(text, NULL, 10) : otherwise;
}

static cl_int answer(const void *value, size_t length, size_t room, void *out, size_t *size) {
    if (size) *size = length;
    if (out) memcpy(out, value, length < room ? length : room);
    return CL_SUCCESS;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t room, void *out,
                         size_t *size) {
    const char *text = name == CL_PLATFORM_NAME ? getenv("PRETEND_PLATFORM") : NULL;
    if (text) return answer(text, strlen(text) + 1, room, out, size);
    return REAL(clGetPlatformInfo)(platform, name, room, out, size);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t room, void *out, size_t *size) {
    const char *text = name == CL_DEVICE_VERSION      ? getenv("PRETEND_VERSION")
                       : name == CL_DEVICE_EXTENSIONS ? getenv("PRETEND_EXTENSIONS")
                                                      : NULL;
    if (text) return answer(text, strlen(text) + 1, room, out, size);
    const struct {
        const char *variable;
        cl_device_info name;
        cl_ulong value;
    } numbers[] = {
        {"PRETEND_TYPE", CL_DEVICE_TYPE, number("PRETEND_TYPE", 0)},
        {"PRETEND_COMPILER", CL_DEVICE_COMPILER_AVAILABLE, number("PRETEND_COMPILER", 0)},
        {"PRETEND_LITTLE_ENDIAN", CL_DEVICE_ENDIAN_LITTLE, number("PRETEND_LITTLE_ENDIAN", 0)},
        {"PRETEND_CAPABILITY", CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, number("PRETEND_CAPABILITY", 0) / 10},
        {"PRETEND_CAPABILITY", CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, number("PRETEND_CAPABILITY", 0) % 10},
        {"PRETEND_LOCAL_MEMORY", CL_DEVICE_LOCAL_MEM_SIZE, number("PRETEND_LOCAL_MEMORY", 0)},
        {"PRETEND_ALIGNMENT", CL_DEVICE_MEM_BASE_ADDR_ALIGN, 8 * number("PRETEND_ALIGNMENT", 0)},
    };
    for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
        if (name == numbers[k].name && getenv(numbers[k].variable))
            return answer(&numbers[k].value, sizeof(cl_ulong), room, out, size);
    return REAL(clGetDeviceInfo)(device, name, room, out, size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name,
                                size_t room, void *out, size_t *size) {
    size_t largest = number("PRETEND_KERNEL_GROUP", 0);
    if (largest && name == CL_KERNEL_WORK_GROUP_SIZE)
        return answer(&largest, sizeof largest, room, out, size);
    return REAL(clGetKernelWorkGroupInfo)(kernel, device, name, room, out, size);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host, cl_int *status) {
    if (flags & CL_MEM_USE_HOST_PTR && (uintptr_t)host % number("PRETEND_ALIGNMENT", 1)) abort();
    return REAL(clCreateBuffer)(context, flags, size, host, status);
}

cl_mem clCreateSubBuffer(cl_mem whole, cl_mem_flags flags, cl_buffer_create_type type, const void *region,
                         cl_int *status) {
    if (((const cl_buffer_region *)region)->origin % number("PRETEND_ALIGNMENT", 1)) abort();
    return REAL(clCreateSubBuffer)(whole, flags, type, region, status);
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                              const size_t *offset, const size_t *global, const size_t *group, cl_uint count,
                              const cl_event *after, cl_event *event) {
    char name[256] = "";
    cl_ulong local_bytes = 0, items = 1;
    REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL);
    clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_bytes, &local_bytes, NULL);
    for (cl_uint k = 0; group && k < dimensions; k++) items *= group[k];
    if (items > number("PRETEND_KERNEL_GROUP", items)) return CL_INVALID_WORK_GROUP_SIZE;
    if (local_bytes > number("PRETEND_LOCAL_MEMORY", local_bytes)) return CL_OUT_OF_RESOURCES;
    const char *idle = getenv("PRETEND_IDLE");
    if (idle && strstr(name, idle)) return REAL(clEnqueueMarkerWithWaitList)(queue, count, after, event);
    return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, group, count, after,
                                        event);
}
