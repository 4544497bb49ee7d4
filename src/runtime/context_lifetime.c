#include "runtime/context_lifetime.h"

#include "runtime/binary.h"
#include "runtime/pool.h"
#include "runtime/process.h"

#include <stdlib.h>

static bool check_fit(const clua_device *device, clua_error *error) {
    return !device->unfit || clua_fail(error, "cannot use the device '%s': %s", device->name, device->unfit);
}

/* A context without its OpenCL objects yet, which `clua_context_release` can already take apart. */
static clua_context *begin(cl_device_id device, const clua_settings *settings, clua_error *error) {
    clua_context *context = clua_allocate(sizeof *context, error);
    if (!context) return NULL;
    context->references = 1;
    context->settings = *settings;
    if (clua_device_describe(device, &context->device, error) && check_fit(&context->device, error) &&
        clua_status_check(clRetainDevice(device), "clRetainDevice", error))
        return context;
    free(context);
    return NULL;
}

static clua_context *complete(clua_context *context, cl_command_queue adopted, clua_error *error) {
    if (context->handle && (context->pool = clua_pool_create(error)) &&
        clua_queue_open(context, adopted, error))
        return context;
    clua_context_release(context);
    return NULL;
}

clua_context *clua_context_create(cl_device_id device, const clua_settings *settings, clua_error *error) {
    clua_context *context = begin(device, settings, error);
    if (!context) return NULL;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)context->device.platform, 0};
    cl_int status;
    clua_process_lock();
    cl_context handle = clCreateContext(properties, 1, &device, NULL, NULL, &status);
    clua_process_unlock();
    if (clua_status_check(status, "clCreateContext", error)) context->handle = handle;
    return complete(context, NULL, error);
}

static bool ask(cl_command_queue queue, cl_command_queue_info name, size_t size, void *value,
                clua_error *error) {
    return clua_status_check(clGetCommandQueueInfo(queue, name, size, value, NULL), "clGetCommandQueueInfo",
                             error);
}

clua_context *clua_context_adopt(cl_command_queue queue, const clua_settings *settings, clua_error *error) {
    cl_context handle;
    cl_device_id device;
    cl_command_queue_properties properties;
    if (!clua_process_start(error) || !ask(queue, CL_QUEUE_CONTEXT, sizeof handle, &handle, error) ||
        !ask(queue, CL_QUEUE_DEVICE, sizeof device, &device, error) ||
        !ask(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, error))
        return NULL;
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) {
        clua_error_set(error, false, "the queue runs its commands out of order; an in-order queue is needed");
        return NULL;
    }
    clua_context *context = begin(device, settings, error);
    if (!context) return NULL;
    if (clua_status_check(clRetainContext(handle), "clRetainContext", error)) context->handle = handle;
    return complete(context, queue, error);
}

static void destroy(clua_context *context) {
    clua_error ignored;
    clua_queue_finish_all(context, &ignored);
    clua_binary_flush_context(context);
    for (clua_attachment *slot = context->attached; slot < context->attached + CLUA_SLOTS; slot++)
        if (slot->state) slot->release(slot->state);
    if (context->pool) clua_pool_trim(context);
    clua_queue_destroy_all(context);
    if (context->handle) clReleaseContext(context->handle);
    clReleaseDevice(context->device.id);
    clua_free_list_free(&context->spare_nodes);
    clua_free_list_free(&context->spare_details);
    clua_free_list_free(&context->spare_storages);
    free(context->pool);
    free(context);
}

void clua_context_release(clua_context *context) {
    if (!context || --context->references > 0) return;
    clua_list_remove(&context->peers);
    if (!clua_process_is_forked()) destroy(context);
}
