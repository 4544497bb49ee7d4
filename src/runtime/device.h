/* Finding OpenCL devices, and the facts about one that the rest of the core asks for. */
#ifndef CLUA_RUNTIME_DEVICE_H
#define CLUA_RUNTIME_DEVICE_H

#include "runtime/status.h"

typedef struct {
    cl_device_id id;
    cl_platform_id platform;
    char name[256];
    bool is_cpu;
    bool is_nvidia; /* NVIDIA's own driver, which takes inline PTX */
    bool has_double;
    bool has_long_atomics; /* cl_khr_int64_base_atomics */
    bool rounds_correctly; /* CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT */
    unsigned compute_units;
    size_t max_group_size, max_parameter_size;
    cl_ulong memory, max_allocation, local_memory;
} clua_device;

bool clua_device_describe(cl_device_id id, clua_device *device, clua_error *error);

/* `selector` is "gpu", "cpu", a number from 1 or part of a name; empty means the first GPU, else the first
 * device. */
bool clua_device_select(const char *selector, cl_device_id *id, clua_error *error);

#endif
