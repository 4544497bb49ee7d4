/* Finding OpenCL devices, and the facts about one that the rest of the core asks for. */
#ifndef CLUA_RUNTIME_DEVICE_H
#define CLUA_RUNTIME_DEVICE_H

#include "base/digest.h"
#include "runtime/status.h"

enum { CLUA_MAX_PLATFORMS = 32 };

typedef struct {
    cl_device_id id;
    cl_platform_id platform;
    cl_device_type type;
    char name[256], platform_name[256], platform_vendor[256];
    bool is_cpu;
    const char *unfit;      /* NULL, or why clua cannot use it */
    int capability;         /* on NVIDIA's own driver, such as 75 for compute capability 7.5; else 0 */
    clua_digest extensions; /* of their names */
    bool has_double;
    bool has_long_atomics;    /* cl_khr_int64_base_atomics */
    bool rounds_correctly;    /* CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT */
    bool compiles_for_binary; /* asked for a binary, the driver generates code that no launch uses */
    bool misses_copies; /* Mesa drops a store to a struct that only a copy reads before the next store, as in
                           unrolled loops */
    unsigned compute_units;
    size_t max_group_size, max_parameter_size;
    size_t alignment; /* of a buffer's start, in bytes */
    cl_ulong memory, max_allocation, local_memory;
} clua_device;

/* Every device of every platform. It may be empty, and the caller frees `ids`. This starts the drivers. */
typedef struct {
    cl_device_id *ids;
    size_t count;
    cl_platform_id idle[CLUA_MAX_PLATFORMS]; /* those with no device */
    size_t idle_count;
} clua_device_list;
bool clua_device_list_all(clua_device_list *list, clua_error *error);

/* "cpu", "gpu", "accelerator" or "custom". */
const char *clua_device_kind(cl_device_type type);

/* clGetDeviceInfo. */
bool clua_device_ask(cl_device_id id, cl_device_info name, size_t size, void *value, clua_error *error);

bool clua_device_describe(cl_device_id id, clua_device *device, clua_error *error);

/* Every device, described. */
typedef struct {
    clua_device *devices;
    size_t count;
    bool has_idle_pocl, has_idle_rusticl; /* the driver is there, and gives no device */
} clua_inventory;

/* The caller frees `devices`, after a failure too. */
bool clua_inventory_take(clua_inventory *all, clua_error *error);

/* What one kernel allows and needs there. */
typedef struct {
    size_t largest_group;
    cl_ulong local_bytes; /* that it declares itself */
} clua_kernel_needs;
bool clua_device_ask_kernel(const clua_device *device, cl_kernel kernel, clua_kernel_needs *needs,
                            clua_error *error);

#endif
