#include "exec/read.h"

#include "exec/compute.h"
#include "exec/evaluate.h"
#include "exec/fault.h"
#include "exec/pending.h"
#include "runtime/transfer.h"

enum { LAUNCH_BYTES = 256 << 10 }; /* that a CPU stores in the time of one more launch */

/* Parts are computed one by one until that has cost as much as the whole would. */
static bool is_worth_storing(const clua_array *part) {
    clua_storage *storage = part->storage;
    clua_storage_settle(storage);
    if (!storage->pending || clua_array_bytes(part) >= storage->size / 2) return true;
    storage->bytes_taken += clua_array_bytes(part) + LAUNCH_BYTES;
    return storage->bytes_taken >= storage->size &&
           storage->size <= clua_context_memory_limit(storage->context) / 8;
}

bool clua_array_contiguous(const clua_array *array, clua_array *result, clua_error *error) {
    clua_array packed = {0};
    if (clua_layout_is_contiguous(&array->layout) && is_worth_storing(array))
        packed = clua_array_share(array);
    else if (!clua_array_cast(array, array->dtype, &packed, error))
        return false;
    return clua_array_deliver(clua_array_evaluate(&packed, error), &packed, result);
}

bool clua_array_download(const clua_array *array, void *elements, clua_error *error) {
    clua_array packed = {0};
    bool ok = clua_array_contiguous(array, &packed, error) &&
              clua_block_read(packed.storage->block, clua_array_byte_offset(&packed),
                              clua_array_bytes(&packed), elements, error) &&
              clua_fault_check(clua_array_context(array), error);
    clua_array_release(&packed);
    return ok;
}

static bool describe_copy(const clua_array *array, clua_text *text, clua_error *error) {
    clua_node *root = clua_array_node(array, error);
    bool ok = root && clua_compute_describe(&root, 1, true, text, error);
    clua_node_release(root);
    return ok;
}

bool clua_array_describe_all(const clua_array *const *arrays, size_t count, bool as_source, clua_text *text,
                             clua_error *error) {
    bool is_pending = false;
    if (!clua_array_describe_pending(arrays, count, as_source, text, &is_pending, error)) return false;
    if (as_source && !is_pending && count && !describe_copy(arrays[0], text, error)) return false;
    if (as_source && !text->length)
        clua_text_add(text, "/* There are no elements, so no kernel is needed. */\n");
    return clua_text_check(text, error);
}
