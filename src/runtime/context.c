#include "runtime/context.h"

#include <inttypes.h>

/* The compute capabilities from which the kernels' inline PTX assembles. */
enum { PTX_FROM = 50, DOUBLE_ATOMICS_FROM = 60, MEMORY_MODEL_FROM = 70, MATRIX_UNITS_FROM = 80 };

clua_context *clua_context_retain(clua_context *context) {
    context->references++;
    return context;
}

uint64_t clua_context_memory_limit(const clua_context *context) {
    return context->settings.memory_limit ? context->settings.memory_limit : context->device.memory;
}

bool clua_context_tuned_for_cpu(const clua_context *context) {
    if (context->settings.tuning == CLUA_TUNING_AUTO) return context->device.is_cpu;
    return context->settings.tuning == CLUA_TUNING_CPU;
}

bool clua_context_admit(clua_context *context, clua_kernel_needs needs, size_t group, clua_error *error) {
    const clua_device *device = &context->device;
    bool fits_memory = needs.local_bytes <= device->local_memory;
    if (fits_memory && group <= needs.largest_group) return true;
    int halvings = context->group_halvings + context->local_halvings;
    while (fits_memory && device->max_group_size >> context->group_halvings > needs.largest_group)
        context->group_halvings++;
    if (!fits_memory && device->local_memory >> context->local_halvings) context->local_halvings++;
    bool is_new = context->group_halvings + context->local_halvings > halvings;
    clua_error_set(error, is_new,
                   "a kernel needs a group of %zu and %" PRIu64
                   " bytes of local memory, and the device allows it %zu and %" PRIu64,
                   group, (uint64_t)needs.local_bytes, needs.largest_group, (uint64_t)device->local_memory);
    error->retried = !is_new;
    return false;
}

clua_device_profile clua_context_profile(const clua_context *context) {
    const clua_device *device = &context->device;
    bool takes_ptx = device->capability >= PTX_FROM;
    uint64_t memory = clua_context_memory_limit(context);
    return (clua_device_profile){
        .is_cpu = device->is_cpu,
        .inline_ptx = takes_ptx,
        .ptx_adds_doubles = device->capability >= DOUBLE_ATOMICS_FROM,
        .ptx_orders_memory = device->capability >= MEMORY_MODEL_FROM,
        .groups_start_in_order = takes_ptx,
        .has_long_atomics = device->has_long_atomics,
        .matrix_units = device->capability >= MATRIX_UNITS_FROM ? device->capability : 0,
        .lanes = takes_ptx ? 32 : 1,
        .compute_units = device->compute_units,
        .max_group_size = (int64_t)(device->max_group_size >> context->group_halvings),
        .local_memory = (int64_t)(device->local_memory >> context->local_halvings),
        .max_parameter_size = (int64_t)device->max_parameter_size,
        .cpu_shapes = clua_context_tuned_for_cpu(context),
        .fast_math = context->settings.fast_math,
        .memory = memory > INT64_MAX ? INT64_MAX : (int64_t)memory};
}
