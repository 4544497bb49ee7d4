#include "objects/device.h"

#include "argument.h"
#include "module.h"
#include "runtime/process.h"
#include "state.h"

#include <stdlib.h>
#include <string.h>

static const clua_class device_class;

static void release_device(void *object) {
    cl_device_id id = *(cl_device_id *)object;
    if (id && !clua_process_is_forked()) clReleaseDevice(id);
}

void clua_push_device(lua_State *L, cl_device_id id) {
    cl_device_id *device = clua_object_push(L, &device_class);
    clua_refuse_fork(L);
    clua_check_status(L, clRetainDevice(id), "clRetainDevice");
    *device = id;
}

cl_device_id clua_test_device(lua_State *L, int index) {
    cl_device_id *device = clua_object_test(L, index, &device_class);
    return device ? *device : NULL;
}

static cl_device_id check_self(lua_State *L) {
    clua_refuse_fork(L);
    return *(cl_device_id *)clua_object_check(L, 1, &device_class);
}

static clua_device describe(lua_State *L, cl_device_id id) {
    clua_device device;
    clua_error error = {0};
    while (!clua_device_describe(id, &device, &error)) clua_recover(L, &error);
    return device;
}

/* The answer to the query in the running field's tag, in scratch memory on the stack that ends with a NUL. */
static const void *ask(lua_State *L, size_t *size) {
    cl_device_id id = check_self(L);
    cl_device_info name = (cl_device_info)clua_function_tag(L);
    clua_check_status(L, clGetDeviceInfo(id, name, 0, NULL, size), "clGetDeviceInfo");
    void *answer = memset(lua_newuserdatauv(L, *size + sizeof(cl_ulong), 0), 0, *size + sizeof(cl_ulong));
    if (*size) clua_check_status(L, clGetDeviceInfo(id, name, *size, answer, NULL), "clGetDeviceInfo");
    return answer;
}

static lua_Integer ask_integer(lua_State *L) {
    size_t size;
    const void *answer = ask(L, &size);
    return size == sizeof(cl_uint) ? *(const cl_uint *)answer : *(const cl_long *)answer;
}

static int integer(lua_State *L) {
    lua_pushinteger(L, ask_integer(L));
    return 1;
}

static int boolean(lua_State *L) {
    lua_pushboolean(L, ask_integer(L) != 0);
    return 1;
}

static int string(lua_State *L) {
    size_t size;
    lua_pushstring(L, ask(L, &size));
    return 1;
}

static int sizes(lua_State *L) {
    size_t size;
    const size_t *answer = ask(L, &size);
    lua_newtable(L);
    for (size_t k = 0; k < size / sizeof *answer; k++) {
        lua_pushinteger(L, (lua_Integer)answer[k]);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    return 1;
}

static int kind(lua_State *L) {
    lua_pushstring(L, clua_device_kind((cl_device_type)ask_integer(L)));
    return 1;
}

static int platform(lua_State *L) {
    clua_device device = describe(L, check_self(L));
    lua_pushstring(L, device.platform_name);
    return 1;
}

static int parent(lua_State *L) {
    size_t size;
    cl_device_id id = *(const cl_device_id *)ask(L, &size);
    if (id) clua_push_device(L, id);
    return id != NULL;
}

/* device:partition(n). Each object exists before its sub-device does, so that none can be lost. */
static int partition(lua_State *L) {
    clua_device device = describe(L, check_self(L));
    size_t count = clua_check_count(L, 2, "the number of parts");
    cl_uint most = 0;
    cl_int status = clGetDeviceInfo(device.id, CL_DEVICE_PARTITION_MAX_SUB_DEVICES, sizeof most, &most, NULL);
    clua_check_status(L, status, "clGetDeviceInfo");
    if (count < 1 || count > most || count > device.compute_units)
        clua_raise(L, "%s cannot be divided into %zu parts: it allows %s%u", device.name, count,
                   most ? "1 to " : "", most);

    cl_device_id *ids = lua_newuserdatauv(L, device.compute_units * sizeof *ids, 0);
    cl_device_id **owners = lua_newuserdatauv(L, count * sizeof *owners, 0);
    lua_createtable(L, (int)count, 0);
    for (size_t k = 0; k < count; k++) {
        owners[k] = clua_object_push(L, &device_class);
        lua_rawseti(L, -2, (lua_Integer)k + 1);
    }
    cl_uint made;
    cl_device_partition_property equally[] = {
        CL_DEVICE_PARTITION_EQUALLY, (cl_device_partition_property)(device.compute_units / count), 0};
    clua_check_status(L, clCreateSubDevices(device.id, equally, device.compute_units, ids, &made),
                      "clCreateSubDevices");
    for (size_t k = 0; k < made; k++)
        if (k < count)
            *owners[k] = ids[k];
        else
            clReleaseDevice(ids[k]);
    return 1;
}

static int equal(lua_State *L) {
    lua_pushboolean(L, clua_test_device(L, 1) == clua_test_device(L, 2));
    return 1;
}

static int to_string(lua_State *L) {
    clua_device device = describe(L, check_self(L));
    lua_pushfstring(L, "device: %s (%s)", device.name, clua_device_kind(device.type));
    return 1;
}

static const clua_function fields[] = {
    {"type", kind, 1, CL_DEVICE_TYPE},
    {"platform", platform, 1, 0},
    {"parent_device", parent, 1, CL_DEVICE_PARENT_DEVICE},
    {"driver_version", string, 1, CL_DRIVER_VERSION},
    {"name", string, 1, CL_DEVICE_NAME},
    {"vendor", string, 1, CL_DEVICE_VENDOR},
    {"version", string, 1, CL_DEVICE_VERSION},
    {"profile", string, 1, CL_DEVICE_PROFILE},
    {"opencl_c_version", string, 1, CL_DEVICE_OPENCL_C_VERSION},
    {"extensions", string, 1, CL_DEVICE_EXTENSIONS},
    {"built_in_kernels", string, 1, CL_DEVICE_BUILT_IN_KERNELS},
    {"max_work_item_sizes", sizes, 1, CL_DEVICE_MAX_WORK_ITEM_SIZES},
    {"available", boolean, 1, CL_DEVICE_AVAILABLE},
    {"compiler_available", boolean, 1, CL_DEVICE_COMPILER_AVAILABLE},
    {"linker_available", boolean, 1, CL_DEVICE_LINKER_AVAILABLE},
    {"endian_little", boolean, 1, CL_DEVICE_ENDIAN_LITTLE},
    {"error_correction_support", boolean, 1, CL_DEVICE_ERROR_CORRECTION_SUPPORT},
    {"host_unified_memory", boolean, 1, CL_DEVICE_HOST_UNIFIED_MEMORY},
    {"image_support", boolean, 1, CL_DEVICE_IMAGE_SUPPORT},
    {"preferred_interop_user_sync", boolean, 1, CL_DEVICE_PREFERRED_INTEROP_USER_SYNC},
    {"vendor_id", integer, 1, CL_DEVICE_VENDOR_ID},
    {"address_bits", integer, 1, CL_DEVICE_ADDRESS_BITS},
    {"max_compute_units", integer, 1, CL_DEVICE_MAX_COMPUTE_UNITS},
    {"max_clock_frequency", integer, 1, CL_DEVICE_MAX_CLOCK_FREQUENCY},
    {"max_work_item_dimensions", integer, 1, CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS},
    {"max_work_group_size", integer, 1, CL_DEVICE_MAX_WORK_GROUP_SIZE},
    {"max_parameter_size", integer, 1, CL_DEVICE_MAX_PARAMETER_SIZE},
    {"max_mem_alloc_size", integer, 1, CL_DEVICE_MAX_MEM_ALLOC_SIZE},
    {"max_constant_args", integer, 1, CL_DEVICE_MAX_CONSTANT_ARGS},
    {"max_constant_buffer_size", integer, 1, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
    {"global_mem_size", integer, 1, CL_DEVICE_GLOBAL_MEM_SIZE},
    {"global_mem_cache_size", integer, 1, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE},
    {"global_mem_cache_type", integer, 1, CL_DEVICE_GLOBAL_MEM_CACHE_TYPE},
    {"global_mem_cacheline_size", integer, 1, CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE},
    {"local_mem_size", integer, 1, CL_DEVICE_LOCAL_MEM_SIZE},
    {"local_mem_type", integer, 1, CL_DEVICE_LOCAL_MEM_TYPE},
    {"mem_base_addr_align", integer, 1, CL_DEVICE_MEM_BASE_ADDR_ALIGN},
    {"min_data_type_align_size", integer, 1, CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE},
    {"max_samplers", integer, 1, CL_DEVICE_MAX_SAMPLERS},
    {"max_read_image_args", integer, 1, CL_DEVICE_MAX_READ_IMAGE_ARGS},
    {"max_write_image_args", integer, 1, CL_DEVICE_MAX_WRITE_IMAGE_ARGS},
    {"image2d_max_width", integer, 1, CL_DEVICE_IMAGE2D_MAX_WIDTH},
    {"image2d_max_height", integer, 1, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
    {"image3d_max_width", integer, 1, CL_DEVICE_IMAGE3D_MAX_WIDTH},
    {"image3d_max_height", integer, 1, CL_DEVICE_IMAGE3D_MAX_HEIGHT},
    {"image3d_max_depth", integer, 1, CL_DEVICE_IMAGE3D_MAX_DEPTH},
    {"image_max_array_size", integer, 1, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE},
    {"image_max_buffer_size", integer, 1, CL_DEVICE_IMAGE_MAX_BUFFER_SIZE},
    {"single_fp_config", integer, 1, CL_DEVICE_SINGLE_FP_CONFIG},
    {"double_fp_config", integer, 1, CL_DEVICE_DOUBLE_FP_CONFIG},
    {"execution_capabilities", integer, 1, CL_DEVICE_EXECUTION_CAPABILITIES},
    {"queue_properties", integer, 1, CL_DEVICE_QUEUE_PROPERTIES},
    {"printf_buffer_size", integer, 1, CL_DEVICE_PRINTF_BUFFER_SIZE},
    {"profiling_timer_resolution", integer, 1, CL_DEVICE_PROFILING_TIMER_RESOLUTION},
    {"partition_max_sub_devices", integer, 1, CL_DEVICE_PARTITION_MAX_SUB_DEVICES},
    {"partition_affinity_domain", integer, 1, CL_DEVICE_PARTITION_AFFINITY_DOMAIN},
    {"native_vector_width_char", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR},
    {"native_vector_width_short", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT},
    {"native_vector_width_int", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT},
    {"native_vector_width_long", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG},
    {"native_vector_width_half", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF},
    {"native_vector_width_float", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT},
    {"native_vector_width_double", integer, 1, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE},
    {"preferred_vector_width_char", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR},
    {"preferred_vector_width_short", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT},
    {"preferred_vector_width_int", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT},
    {"preferred_vector_width_long", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG},
    {"preferred_vector_width_half", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF},
    {"preferred_vector_width_float", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT},
    {"preferred_vector_width_double", integer, 1, CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE},
    {0},
};

static const clua_class device_class = {
    .name = "device",
    .size = sizeof(cl_device_id),
    .release = release_device,
    .methods = (const clua_function[]){{"partition", partition, 2, 0}, {0}},
    .fields = fields,
    .metamethods = (const clua_function[]){{"__eq", equal, 2, 0}, {"__tostring", to_string, 1, 0}, {0}},
};

static void release_list(void *object) {
    free(((clua_device_list *)object)->ids);
}

static const clua_class list_class = {
    .name = "list of devices", .size = sizeof(clua_device_list), .release = release_list};

/* cl.devices([{type =}]) */
static int devices(lua_State *L) {
    static const char *const names[] = {"cpu", "gpu", "accelerator", "all", NULL};
    static const cl_device_type types[] = {CL_DEVICE_TYPE_CPU, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                           CL_DEVICE_TYPE_ALL};
    clua_check_options(L, 1, "type");
    cl_device_type wanted = types[clua_option_choice(L, 1, "type", names, CLUA_COUNT(types) - 1)];
    clua_device_list *list = clua_object_push(L, &list_class);
    clua_error error = {0};
    while (!clua_device_list_all(list, &error)) clua_recover(L, &error);
    lua_newtable(L);
    for (size_t k = 0; k < list->count; k++) {
        if (!(describe(L, list->ids[k]).type & wanted)) continue;
        clua_push_device(L, list->ids[k]);
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

void clua_open_device(lua_State *L) {
    static const clua_function public[] = {{"devices", devices, 1, 0}, {0}};
    clua_class_register(L, &device_class);
    clua_class_register(L, &list_class);
    clua_function_set_all(L, CLUA_PUBLIC, public);
}
