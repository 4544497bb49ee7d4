/* Finding OpenCL devices, and the facts about one that the rest of the core asks for. */
#ifndef CLUA_RUNTIME_DEVICE_H
#define CLUA_RUNTIME_DEVICE_H

#include "runtime/status.h"

typedef struct {
    cl_device_id id;
    cl_platform_id platform;
    cl_device_type type;
    char name[256], platform_name[256], platform_vendor[256];
    bool is_cpu;
    bool takes_ptx; /* inline, as NVIDIA's own driver does */
    bool has_double;
    bool has_long_atomics;    /* cl_khr_int64_base_atomics */
    bool rounds_correctly;    /* CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT */
    bool compiles_for_binary; /* asked for a binary, the driver generates code that no launch uses */
    unsigned compute_units;
    size_t max_group_size, max_parameter_size;
    cl_ulong memory, max_allocation, local_memory;
} clua_device;

/* Every device of every platform. It may be empty, and the caller frees `ids`. This starts the drivers. */
typedef struct {
    cl_device_id *ids;
    size_t count;
} clua_device_list;
bool clua_device_list_all(clua_device_list *list, clua_error *error);

/* "cpu", "gpu", "accelerator" or "custom". */
const char *clua_device_kind(cl_device_type type);

bool clua_device_describe(cl_device_id id, clua_device *device, clua_error *error);

#endif
