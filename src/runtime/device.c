#include "runtime/device.h"

#include "base/signals.h"
#include "runtime/process.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

/* A platform whose driver cannot start counts as having no device, so that it does not hide the others. */
static bool add_devices(clua_device_list *list, cl_platform_id platform, clua_error *error) {
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, NULL, &count) != CL_SUCCESS || !count) {
        list->idle[list->idle_count++] = platform;
        return true;
    }
    cl_device_id *ids = realloc(list->ids, (list->count + count) * sizeof *ids);
    if (!ids) return clua_fail_memory(error, "out of host memory for the list of devices");
    list->ids = ids;
    cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids + list->count, NULL);
    list->count += count;
    return clua_status_check(status, "clGetDeviceIDs", error);
}

static bool add_platforms(clua_device_list *list, clua_error *error) {
    cl_platform_id platforms[CLUA_MAX_PLATFORMS];
    cl_uint count = 0;
    cl_int status = clGetPlatformIDs(CLUA_MAX_PLATFORMS, platforms, &count);
    if (status == CL_PLATFORM_NOT_FOUND_KHR) return true;
    if (!clua_status_check(status, "clGetPlatformIDs", error)) return false;
    for (cl_uint k = 0; k < count && k < CLUA_MAX_PLATFORMS; k++)
        if (!add_devices(list, platforms[k], error)) return false;
    return true;
}

bool clua_device_list_all(clua_device_list *list, clua_error *error) {
    *list = (clua_device_list){0};
    if (!clua_process_start(error)) return false;
    clua_signals signals;
    clua_process_lock();
    clua_signals_note(&signals);
    bool listed = add_platforms(list, error);
    clua_signals_restore(&signals);
    clua_process_unlock();
    if (listed) return true;
    free(list->ids);
    *list = (clua_device_list){0};
    return false;
}

const char *clua_device_kind(cl_device_type type) {
    if (type & CL_DEVICE_TYPE_CPU) return "cpu";
    if (type & CL_DEVICE_TYPE_GPU) return "gpu";
    return type & CL_DEVICE_TYPE_ACCELERATOR ? "accelerator" : "custom";
}

bool clua_device_ask(cl_device_id id, cl_device_info name, size_t size, void *value, clua_error *error) {
    return clua_status_check(clGetDeviceInfo(id, name, size, value, NULL), "clGetDeviceInfo", error);
}

static bool describe_extensions(clua_device *device, clua_error *error) {
    size_t size = 0;
    cl_int status = clGetDeviceInfo(device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &size);
    char *names = clua_status_check(status, "clGetDeviceInfo", error) ? clua_allocate(size + 1, error) : NULL;
    bool known = names && clua_device_ask(device->id, CL_DEVICE_EXTENSIONS, size, names, error);
    device->has_double = known && strstr(names, "cl_khr_fp64");
    device->has_long_atomics = known && strstr(names, "cl_khr_int64_base_atomics");
    if (known) device->extensions = clua_digest_of(names, size);
    free(names);
    return known;
}

static bool describe_platform(clua_device *device, clua_error *error) {
    cl_int status = clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof device->platform_name,
                                      device->platform_name, NULL);
    if (status == CL_SUCCESS)
        status = clGetPlatformInfo(device->platform, CL_PLATFORM_VENDOR, sizeof device->platform_vendor,
                                   device->platform_vendor, NULL);
    device->misses_copies = strstr(device->platform_name, "rusticl") != NULL;
    device->compiles_for_binary = strstr(device->platform_name, "Portable Computing Language") != NULL;
    return clua_status_check(status, "clGetPlatformInfo", error);
}

static bool describe_nvidia(clua_device *device, clua_error *error) {
    if (!strstr(device->platform_name, "NVIDIA CUDA")) return true;
    /* That driver reports a quarter of its memory as the largest buffer, and makes any that fits. */
    device->max_allocation = device->memory;
    cl_uint major = 0, minor = 0;
    bool known =
        clua_device_ask(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof major, &major, error) &&
        clua_device_ask(device->id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV, sizeof minor, &minor, error);
    device->capability = (int)(10 * major + minor);
    return known;
}

static bool describe_fitness(clua_device *device, clua_error *error) {
    char version[1024] = "";
    cl_bool compiles = CL_FALSE, little_endian = CL_FALSE;
    if (!clua_device_ask(device->id, CL_DEVICE_VERSION, sizeof version - 1, version, error) ||
        !clua_device_ask(device->id, CL_DEVICE_COMPILER_AVAILABLE, sizeof compiles, &compiles, error) ||
        !clua_device_ask(device->id, CL_DEVICE_ENDIAN_LITTLE, sizeof little_endian, &little_endian, error))
        return false;
    if (strstr(version, "OpenCL 1.0") == version) device->unfit = "it has OpenCL 1.0, and clua needs 1.2";
    if (strstr(version, "OpenCL 1.1") == version) device->unfit = "it has OpenCL 1.1, and clua needs 1.2";
    if (!compiles) device->unfit = "its driver has no compiler";
    if (!little_endian) device->unfit = "its memory is big-endian, and clua needs little-endian";
    return true;
}

bool clua_device_describe(cl_device_id id, clua_device *device, clua_error *error) {
    *device = (clua_device){.id = id};
    cl_device_fp_config single = 0;
    cl_uint alignment_bits = 0;
#define ASK(name, value) clua_device_ask(id, name, sizeof(value), &(value), error)
    bool known = clua_process_start(error) && ASK(CL_DEVICE_PLATFORM, device->platform) &&
                 ASK(CL_DEVICE_TYPE, device->type) && ASK(CL_DEVICE_NAME, device->name) &&
                 ASK(CL_DEVICE_SINGLE_FP_CONFIG, single) &&
                 ASK(CL_DEVICE_MEM_BASE_ADDR_ALIGN, alignment_bits) &&
                 ASK(CL_DEVICE_MAX_COMPUTE_UNITS, device->compute_units) &&
                 ASK(CL_DEVICE_MAX_WORK_GROUP_SIZE, device->max_group_size) &&
                 ASK(CL_DEVICE_MAX_PARAMETER_SIZE, device->max_parameter_size) &&
                 ASK(CL_DEVICE_GLOBAL_MEM_SIZE, device->memory) &&
                 ASK(CL_DEVICE_MAX_MEM_ALLOC_SIZE, device->max_allocation) &&
                 ASK(CL_DEVICE_LOCAL_MEM_SIZE, device->local_memory);
#undef ASK
    device->is_cpu = device->type & CL_DEVICE_TYPE_CPU;
    device->rounds_correctly = single & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    device->alignment = alignment_bits >= 8 ? alignment_bits / 8 : 1;
    return known && describe_extensions(device, error) && describe_platform(device, error) &&
           describe_nvidia(device, error) && describe_fitness(device, error);
}

bool clua_inventory_take(clua_inventory *all, clua_error *error) {
    clua_device_list list;
    if (!clua_device_list_all(&list, error)) return false;
    all->devices = clua_allocate(list.count * sizeof(clua_device), error), all->count = list.count;
    for (size_t k = 0; k < list.idle_count; k++) {
        char name[256] = "";
        clGetPlatformInfo(list.idle[k], CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        all->has_idle_pocl |= strstr(name, "Portable Computing Language") != NULL;
        all->has_idle_rusticl |= strstr(name, "rusticl") != NULL;
    }
    bool known = all->devices != NULL;
    for (size_t k = 0; known && k < list.count; k++)
        known = clua_device_describe(list.ids[k], &all->devices[k], error);
    free(list.ids);
    return known;
}

bool clua_device_ask_kernel(const clua_device *device, cl_kernel kernel, clua_kernel_needs *needs,
                            clua_error *error) {
    cl_int status = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE,
                                             sizeof needs->largest_group, &needs->largest_group, NULL);
    if (!status)
        status = clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE,
                                          sizeof needs->local_bytes, &needs->local_bytes, NULL);
    /* NVIDIA's driver says 256 of every kernel, and runs larger groups all the same. */
    if (device->capability && needs->largest_group >= 256) needs->largest_group = device->max_group_size;
    return clua_status_check(status, "clGetKernelWorkGroupInfo", error);
}
