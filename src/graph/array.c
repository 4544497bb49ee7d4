#include "graph/array.h"

#include "runtime/context_lifetime.h"
#include "runtime/task.h"
#include "runtime/transfer.h"

#include <inttypes.h>

static void empty_storage(clua_storage *storage) {
    clua_list_remove(&storage->waiting);
    clua_node_release(storage->pending);
    if (storage->block) storage->block->owned = storage->fixed || storage->port;
    clua_block_release(storage->block);
    storage->pending = NULL;
    storage->block = NULL;
}

void clua_storage_defer(clua_storage *storage, clua_node *node) {
    empty_storage(storage);
    storage->pending = node;
    clua_list_append(&storage->context->pending, &storage->waiting);
}

void clua_storage_fill(clua_storage *storage, clua_block *block) {
    empty_storage(storage);
    storage->block = block;
    block->owned = true;
}

void clua_storage_settle(clua_storage *storage) {
    const clua_node *node = storage->pending;
    if (node && clua_node_is_whole_block(node) && !node->block->owned &&
        node->block->size == clua_block_size_for(storage->size))
        clua_storage_fill(storage, clua_block_retain(node->block));
}

bool clua_array_check(const clua_context *context, clua_dtype dtype, const clua_shape *shape,
                      clua_error *error) {
    if (clua_dtype_is_double(dtype) && !context->device.has_double)
        return clua_fail(error, "%s needs double precision, which %s lacks", clua_dtypes[dtype].name,
                         context->device.name);
    return clua_shape_check(shape, error);
}

bool clua_array_create(clua_context *context, clua_block *block, clua_dtype dtype, const clua_shape *shape,
                       clua_array *result, clua_error *error) {
    if (!clua_array_check(context, dtype, shape, error)) return false;
    clua_storage *storage = clua_free_list_take(&context->spare_storages, sizeof *storage, error);
    if (!storage) return false;
    clua_layout_set_row_major(&result->layout, shape);
    result->storage = storage, result->dtype = dtype, result->read_only = result->is_number = false;
    storage->references = 1;
    storage->context = clua_context_retain(context);
    storage->size = clua_array_bytes(result);
    storage->loop_step = context->loop_step;
    if (context->recorder) storage->recorder = context->recorder->serial;
    if (block) clua_storage_fill(storage, clua_block_retain(block));
    return true;
}

bool clua_array_empty(clua_context *context, clua_dtype dtype, const clua_shape *shape, clua_array *result,
                      clua_error *error) {
    if (!clua_array_check(context, dtype, shape, error)) return false;
    clua_block *block =
        clua_block_allocate(context, (size_t)clua_shape_size(shape) * clua_dtypes[dtype].size, error);
    bool ok = block && clua_array_create(context, block, dtype, shape, result, error);
    clua_block_release(block);
    return ok;
}

bool clua_array_upload(clua_context *context, clua_dtype dtype, const clua_shape *shape, const void *elements,
                       clua_array *result, clua_error *error) {
    clua_array array = {0};
    clua_recorder *recorder = context->recorder; /* which captures the array, and so uploads it only once */
    context->recorder = NULL;
    bool ok = clua_array_empty(context, dtype, shape, &array, error) &&
              clua_block_write(array.storage->block, 0, array.storage->size, elements, error);
    context->recorder = recorder;
    if (ok && recorder) array.storage->uploaded_in = recorder->serial;
    return clua_array_deliver(ok, &array, result);
}

bool clua_array_deliver(bool ok, clua_array *array, clua_array *result) {
    if (ok)
        *result = *array;
    else
        clua_array_release(array);
    return ok;
}

clua_array clua_array_share(const clua_array *array) {
    array->storage->references++;
    return *array;
}

bool clua_array_restride(const clua_array *array, clua_dtype dtype, const clua_layout *layout,
                         clua_array *result, clua_error *error) {
    if (!clua_array_check(clua_array_context(array), dtype, &layout->shape, error)) return false;
    int64_t capacity = (int64_t)(array->storage->size / clua_dtypes[dtype].size);
    bool empty = clua_shape_size(&layout->shape) == 0;
    bool inside = layout->offset >= 0 && layout->offset < capacity &&
                  clua_layout_reach(layout) <= (double)capacity && clua_layout_extent(layout).begin >= 0 &&
                  clua_layout_extent(layout).end <= capacity;
    if (!empty && !inside)
        return clua_fail(error, "a %s view of shape %s at element %" PRId64 " reaches outside its %zu bytes",
                         clua_dtypes[dtype].name, clua_shape_format(&layout->shape).text, layout->offset,
                         array->storage->size);
    clua_layout distinct = clua_layout_distinct(layout);
    *result = clua_array_share(array);
    result->dtype = dtype;
    result->is_number = false;
    result->layout = empty ? clua_layout_row_major(&layout->shape) : *layout;
    result->read_only |= !empty && !clua_shape_equal(&distinct.shape, &layout->shape);
    return true;
}

void clua_array_release(clua_array *array) {
    clua_storage *storage = array->storage;
    *array = (clua_array){0};
    if (!storage || --storage->references) return;
    empty_storage(storage);
    clua_context *context = storage->context;
    clua_free_list_give(&context->spare_storages, storage);
    clua_context_release(context);
}
