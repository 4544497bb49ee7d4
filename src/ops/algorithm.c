#include "ops/algorithm.h"

#include "exec/cache.h"
#include "exec/evaluate.h"
#include "exec/read.h"
#include "exec/write.h"
#include "runtime/command.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

#include <string.h>

enum { MOST = CLUA_MAX_ALGORITHM_ARGUMENTS };

/* The task's details are this, then the files, the holes and the name, each with its NUL. */
typedef struct {
    clua_launch launch;
    size_t sizes[2 * MOST]; /* of each parameter in `values`, or 0 for the next block */
    char values[MOST * sizeof(cl_double2) + CLUA_MAX_ALGORITHM_STRUCTS];
    size_t values_size;
    cl_uint count;
} bound_launch;

static const char *text_after(const char *text) {
    return text + strlen(text) + 1;
}

static const clua_built *fetch(clua_context *context, const char *files, const char *holes, const char *name,
                               const size_t *group, clua_error *error) {
    const clua_built *kernel = clua_kernel_fetch(context, files, holes, name, error);
    return kernel && clua_context_admit(context, kernel->needs, group[0] * group[1] * group[2], error)
               ? kernel
               : NULL;
}

static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    const bound_launch *self = details;
    const char *files = (const char *)(self + 1), *holes = text_after(files), *name = text_after(holes);
    clua_context *context = blocks[0]->context;
    const clua_built *kernel = fetch(context, files, holes, name, self->launch.group, error);
    if (!kernel) return false;
    clua_last_use *uses[MOST];
    clua_launch launch = self->launch;
    launch.kernel = kernel->handle, launch.name = name, launch.uses = uses;
    cl_int status = CL_SUCCESS;
    const char *value = self->values;
    for (cl_uint k = 0; k < self->count && status == CL_SUCCESS; value += self->sizes[k++]) {
        clua_block *block = self->sizes[k] ? NULL : blocks[launch.use_count];
        if (block) uses[launch.use_count++] = &block->last_use;
        status = block ? clSetKernelArg(launch.kernel, k, sizeof(cl_mem), (void *)&block->memory)
                       : clSetKernelArg(launch.kernel, k, self->sizes[k], value);
    }
    return clua_status_check(status, "clSetKernelArg", error) && clua_queue_launch(context, &launch, error);
}

/* The array's values, contiguous from the start of a block. */
static bool pack(const clua_array *array, clua_array *packed, clua_error *error) {
    clua_array found = {0};
    if (!clua_array_contiguous(array, &found, error)) return false;
    if (found.layout.offset == 0) return clua_array_deliver(true, &found, packed);
    bool ok =
        clua_array_empty(clua_array_context(array), array->dtype, &array->layout.shape, packed, error) &&
        clua_block_copy(packed->storage->block, 0, found.storage->block, clua_array_byte_offset(&found),
                        clua_array_bytes(array), (clua_order){0}, error);
    clua_array_release(&found);
    return ok;
}

/* Every array gets its values before any is made ready for writing, which may move its storage's block. */
static bool prepare(const clua_algorithm_launch *launch, clua_array *packed, clua_error *error) {
    const clua_algorithm_argument *first = launch->arguments, *end = first + launch->count;
    for (const clua_algorithm_argument *given = first; given < end; given++) {
        if (!given->array) continue;
        if (!(given->is_view || given->is_written ? clua_array_evaluate(given->array, error)
                                                  : pack(given->array, &packed[given - first], error)))
            return false;
    }
    for (const clua_algorithm_argument *given = first; given < end; given++) {
        if (!given->array || !given->is_written) continue;
        const clua_layout *layout = &given->array->layout;
        if (!given->is_view && (layout->offset != 0 || !clua_layout_is_contiguous(layout)))
            return clua_fail(error, "%s writes to an array that does not start its memory", launch->name);
        if (!clua_array_prepare_write(given->array, error)) return false;
    }
    return true;
}

static void add_value(bound_launch *self, const void *bytes, size_t size) {
    memcpy(self->values + self->values_size, bytes, size);
    self->values_size += self->sizes[self->count++] = size;
}

static void add_number(bound_launch *self, clua_scalar value, clua_dtype dtype) {
    cl_double2 bytes;
    clua_scalar_store(value, dtype, &bytes);
    add_value(self, &bytes, clua_dtypes[dtype].size);
}

/* Its fields are mostly lengths, which the kernel's time follows. */
static void add_struct(bound_launch *self, const char *bytes, size_t size) {
    add_value(self, bytes, size);
    for (uint64_t field; size >= sizeof field; size -= sizeof field, bytes += sizeof field) {
        memcpy(&field, bytes, sizeof field);
        self->launch.work = clua_throttle_kind(self->launch.work, field);
    }
}

static bool perform(clua_context *context, const clua_algorithm_launch *launch, const clua_array *packed,
                    clua_error *error) {
    bound_launch self = {.launch = {.dimensions = 3}};
    for (int k = 0; k < 3; k++)
        self.launch.group[k] = launch->group[k], self.launch.global[k] = launch->groups[k] * launch->group[k];
    clua_block *blocks[MOST];
    bool written[MOST];
    int count = 0;
    for (int k = 0; k < launch->count; k++) {
        const clua_algorithm_argument *given = &launch->arguments[k];
        if (!given->array) {
            if (given->bytes)
                add_struct(&self, given->bytes, given->size);
            else
                add_number(&self, given->value, given->dtype);
            continue;
        }
        const clua_array *array = packed[k].storage ? &packed[k] : given->array;
        written[count] = given->is_written, blocks[count++] = array->storage->block, self.count++;
        self.launch.bytes += clua_array_bytes(array);
        if (given->is_view)
            add_number(&self, (clua_scalar){CLUA_KIND_SIGNED, .integer = array->layout.offset}, CLUA_INT64);
    }
    clua_text details = {0};
    clua_text_append(&details, &self, sizeof self);
    const char *const texts[] = {launch->files, launch->holes, launch->name};
    for (size_t k = 0; k < CLUA_COUNT(texts); k++) clua_text_append(&details, texts[k], strlen(texts[k]) + 1);
    clua_task task = {run, details.data, details.length, blocks, written, .count = count};
    bool ok = clua_text_check(&details, error) && clua_task_perform(context, &task, error);
    clua_text_free(&details);
    return ok;
}

bool clua_algorithm_perform(clua_context *context, const clua_algorithm_launch *launch, clua_error *error) {
    if (launch->groups[0] == 0 || launch->groups[1] == 0 || launch->groups[2] == 0) return true;
    /* A kernel that does not fit must show while the function is recorded, not when it is replayed. */
    if (context->recorder &&
        !fetch(context, launch->files, launch->holes, launch->name, launch->group, error))
        return false;
    clua_array packed[MOST];
    for (int k = 0; k < launch->count; k++) packed[k].storage = NULL;
    bool ok = prepare(launch, packed, error) && perform(context, launch, packed, error);
    for (int k = 0; k < launch->count; k++) clua_array_release(&packed[k]);
    return ok;
}
