#include "program/launch.h"

#include "exec/evaluate.h"
#include "exec/read.h"
#include "exec/write.h"
#include "program/bound.h"
#include "runtime/process.h"
#include "runtime/transfer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MOST_ITEMS (UINT64_C(1) << 40)

/* Sizes */

static bool check_group(const clua_kernel *kernel, const clua_launch *launch, clua_error *error) {
    size_t items = 1, most = kernel->program->context->device.max_group_size;
    for (cl_uint k = 0; k < launch->dimensions; k++) {
        size_t group = launch->group[k];
        if (group > kernel->largest_group[k])
            return clua_fail(error, "a group of %zu in dimension %u is more than the device's %zu", group,
                             k + 1, kernel->largest_group[k]);
        if (launch->global[k] % group)
            return clua_fail(error, "a group of %zu does not divide the global size %zu in dimension %u",
                             group, launch->global[k], k + 1);
        items *= group;
    }
    if (items > most)
        return clua_fail(error, "a group of %zu work-items is more than the device's %zu", items, most);
    return items <= kernel->needs.largest_group ||
           clua_fail(error,
                     "a group of %zu work-items is more than the %zu that the device allows this kernel",
                     items, kernel->needs.largest_group);
}

/* A kernel with reqd_work_group_size gets that group unasked. */
static bool apply_required_group(const clua_kernel *kernel, clua_launch *launch, clua_error *error) {
    const size_t *required = kernel->required_group;
    if (!launch->group[0]) memcpy(launch->group, required, sizeof launch->group);
    for (cl_uint k = 0; k < 3; k++)
        if (required[k] != (k < launch->dimensions ? launch->group[k] : 1))
            return clua_fail(error, "its source requires a group of {%zu, %zu, %zu}", required[0],
                             required[1], required[2]);
    return true;
}

static bool check_sizes(const clua_kernel *kernel, clua_launch *launch, clua_error *error) {
    uint64_t items = 1;
    for (cl_uint k = 0; k < launch->dimensions; k++)
        if (__builtin_mul_overflow(items, launch->global[k], &items) || items > MOST_ITEMS)
            return clua_fail(error, "a global size of %zu in dimension %u makes more than 2^40 work-items",
                             launch->global[k], k + 1);
    if (kernel->required_group[0] && !apply_required_group(kernel, launch, error)) return false;
    return !launch->group[0] || check_group(kernel, launch, error);
}

/* Some drivers crash rather than refuse. */
static bool check_local_memory(const clua_kernel *kernel, const clua_argument *arguments, clua_error *error) {
    cl_ulong bytes = kernel->needs.local_bytes, most = kernel->program->context->device.local_memory;
    for (size_t k = 0; k < kernel->signature->count && bytes <= most; k++)
        if (kernel->signature->parameters[k].space == CLUA_IN_LOCAL) bytes += arguments[k].size;
    return bytes <= most ||
           clua_fail(error, "it needs %" PRIu64 " bytes of local memory, and the device has %" PRIu64,
                     (uint64_t)bytes, (uint64_t)most);
}

/* Memory */

/* Every array gets its values before any is made ready for writing, which may move its storage's block. */
static bool prepare_memory(const clua_signature *signature, clua_argument *arguments, clua_error *error) {
    for (size_t k = 0; k < signature->count; k++)
        if (arguments[k].array && !clua_array_evaluate(arguments[k].array, error)) return false;
    for (size_t k = 0; k < signature->count; k++) {
        bool written = signature->parameters[k].written;
        if (arguments[k].array && written && !clua_array_prepare_write(arguments[k].array, error))
            return false;
        if (arguments[k].image && !clua_pixels_prepare(arguments[k].image, written, error)) return false;
    }
    return true;
}

static bool same_view(const clua_array *a, const clua_array *b) {
    return a && a->storage == b->storage && a->dtype == b->dtype && clua_layout_equal(&a->layout, &b->layout);
}

/* OpenCL makes a sub-buffer only at an aligned offset, and not of a host's own sub-buffer. */
static bool can_have_window(const clua_kernel *kernel, const clua_array *array) {
    cl_mem memory = array->storage->block->memory, parent = NULL;
    if (array->storage->shared && memory)
        clGetMemObjectInfo(memory, CL_MEM_ASSOCIATED_MEMOBJECT, sizeof(cl_mem), (void *)&parent, NULL);
    return !parent && clua_array_byte_offset(array) % kernel->program->context->device.alignment == 0;
}

static bool copy_in(const clua_array *array, clua_array *copy, clua_error *error) {
    if (!clua_layout_is_contiguous(&array->layout)) return clua_array_contiguous(array, copy, error);
    return clua_array_empty(clua_array_context(array), array->dtype, &array->layout.shape, copy, error) &&
           clua_block_copy(copy->storage->block, 0, array->storage->block, clua_array_byte_offset(array),
                           clua_array_bytes(array), (clua_order){0}, error);
}

static bool copy_back(const clua_array *array, const clua_array *copy, clua_error *error) {
    if (!clua_layout_is_contiguous(&array->layout)) return clua_array_assign(array, copy, error);
    return clua_block_copy(array->storage->block, clua_array_byte_offset(array), copy->storage->block, 0,
                           clua_array_bytes(array), (clua_order){0}, error);
}

/* OpenCL leaves a write undefined while a buffer and its sub-buffer are both in use, so the first part of a
 * block needs a window too if a later part goes to the same launch. */
static bool meets_later_part(const clua_argument *arguments, size_t count, const clua_array *array) {
    for (const clua_argument *other = arguments; other < arguments + count; other++)
        if (other->array && other->array->storage == array->storage && other->array->layout.offset > 0)
            return true;
    return false;
}

/* Gives argument `k` a window or a copy if it needs one. A view that is passed twice has one copy. */
static bool place(const clua_kernel *kernel, clua_argument *arguments, size_t k, cl_buffer_region *window,
                  clua_error *error) {
    clua_argument *argument = &arguments[k];
    const clua_array *array = argument->array;
    if (clua_array_bytes(array) == 0) return true;
    if (clua_layout_is_contiguous(&array->layout)) {
        bool too_large = kernel->signature->parameters[k].space == CLUA_IN_CONSTANT &&
                         array->storage->block->size > kernel->constant_limit;
        bool block_serves = array->layout.offset == 0 && !too_large;
        if (block_serves && !meets_later_part(arguments, kernel->signature->count, array)) return true;
        if (can_have_window(kernel, array))
            *window = (cl_buffer_region){clua_array_byte_offset(array), clua_array_bytes(array)};
        if (window->size || block_serves) return true;
    }
    if (!(argument->copy = clua_allocate(sizeof *argument->copy, error))) return false;
    for (const clua_argument *earlier = arguments; earlier < argument; earlier++) {
        if (!earlier->copy || !same_view(earlier->array, array)) continue;
        *argument->copy = clua_array_share(earlier->copy);
        return true;
    }
    return copy_in(array, argument->copy, error);
}

/* Launching */

static bool enqueue(const clua_kernel *kernel, const clua_launch *launch, clua_argument *arguments,
                    clua_error *error) {
    clua_bound_kernel bound;
    clua_bound_begin(&bound, kernel, launch);
    bool ok = true;
    for (size_t k = 0; k < kernel->signature->count && ok; k++) {
        const clua_argument *argument = &arguments[k];
        cl_buffer_region window = {0};
        if (!argument->array)
            clua_bound_add_value(&bound, argument->image, argument->bytes, argument->size);
        else if ((ok = place(kernel, arguments, k, &window, error)))
            clua_bound_add_block(&bound, (argument->copy ? argument->copy : argument->array)->storage->block,
                                 window, kernel->signature->parameters[k].written);
    }
    ok = ok && clua_bound_perform(&bound, error);
    clua_bound_free(&bound);
    return ok;
}

/* The kernel has run, so a failure here must not invite the caller to repeat the launch. */
static bool write_back(const clua_signature *signature, const clua_argument *arguments, clua_error *error) {
    for (size_t k = 0; k < signature->count; k++) {
        if (!arguments[k].copy || !signature->parameters[k].written) continue;
        if (copy_back(arguments[k].array, arguments[k].copy, error)) continue;
        error->out_of_memory = false;
        return false;
    }
    return true;
}

bool clua_kernel_launch(const clua_kernel *kernel, clua_launch *launch, clua_argument *arguments,
                        clua_error *error) {
    const clua_signature *signature = kernel->signature;
    bool done = clua_process_check(error) && check_sizes(kernel, launch, error) &&
                check_local_memory(kernel, arguments, error) && prepare_memory(signature, arguments, error) &&
                enqueue(kernel, launch, arguments, error) && write_back(signature, arguments, error);
    for (clua_argument *argument = arguments; argument < arguments + signature->count; argument++) {
        if (argument->copy) clua_array_release(argument->copy), free(argument->copy);
        argument->copy = NULL;
    }
    return done;
}
