#include "jit/evaluate.h"

#include "jit/compose.h"
#include "jit/compute.h"
#include "jit/fault.h"
#include "jit/map.h"
#include "jit/pending.h"
#include "runtime/transfer.h"

bool clua_array_evaluate(const clua_array *array, clua_error *error) {
    return !array->storage->pending || clua_array_evaluate_all(&array, 1, error);
}

/* The first array, which is pending, and later ones of its context. */
static bool evaluate_together(const clua_array *const *arrays, size_t count, clua_error *error) {
    enum { MOST = 256 };
    clua_node *roots[MOST];
    int found = 0;
    size_t end = 0;
    for (; end < count && found < MOST; end++) {
        const clua_storage *storage = arrays[end]->storage;
        if (storage->pending && storage->context == arrays[0]->storage->context)
            roots[found++] = storage->pending;
    }
    bool ok = clua_compute_nodes(roots, found, error);
    for (size_t k = 0; k < end; k++) clua_storage_settle(arrays[k]->storage);
    return ok;
}

bool clua_array_evaluate_all(const clua_array *const *arrays, size_t count, clua_error *error) {
    for (size_t k = 0; k < count; k++)
        if (arrays[k]->storage->pending && !evaluate_together(arrays + k, count - k, error)) return false;
    return true;
}

bool clua_array_explain(const clua_array *array, clua_text *source, clua_error *error) {
    clua_node *root = clua_array_node(array, error);
    if (!root) return false;
    clua_block unallocated = {0};
    clua_target target = {&unallocated, array->dtype, clua_layout_row_major(&array->layout.shape), false};
    clua_work work = {.shape = array->layout.shape, .roots = &root, .root_count = 1, .targets = &target};
    bool ok = clua_map_launch(root->context, &work, source, error);
    clua_node_release(root);
    return ok;
}

bool clua_array_contiguous(const clua_array *array, clua_array *result, clua_error *error) {
    clua_array packed = {0};
    if (clua_layout_is_contiguous(&array->layout))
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
