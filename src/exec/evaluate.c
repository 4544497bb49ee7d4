#include "exec/evaluate.h"

#include "exec/compose.h"
#include "exec/compute.h"
#include "exec/fault.h"
#include "exec/pending.h"
#include "exec/recording.h"
#include "runtime/transfer.h"

enum {
    MOST_ROOTS = 256,
    LAUNCH_BYTES = 256 << 10, /* that a CPU stores in the time of one more launch */
};

bool clua_array_evaluate(const clua_array *array, clua_error *error) {
    return clua_storage_enter(array->storage, error) &&
           (!array->storage->pending || clua_array_evaluate_all(&array, 1, error));
}

typedef struct {
    clua_storage *storages[MOST_ROOTS];
    clua_node *roots[MOST_ROOTS];
    int count;
} batch;

/* The pending storages of the first one's context. Returns how many arrays it has looked at. */
static size_t gather_batch(const clua_array *const *arrays, size_t count, batch *self) {
    size_t seen = 0;
    for (self->count = 0; seen < count && self->count < MOST_ROOTS; seen++) {
        clua_storage *storage = arrays[seen]->storage;
        clua_storage_settle(storage);
        bool wanted = storage->pending != NULL;
        if (wanted && self->count && storage->context != self->storages[0]->context) break;
        for (int k = 0; k < self->count && wanted; k++) wanted = self->storages[k] != storage;
        if (wanted) self->storages[self->count] = storage, self->roots[self->count++] = storage->pending;
    }
    return seen;
}

bool clua_array_evaluate_all(const clua_array *const *arrays, size_t count, clua_error *error) {
    batch next;
    clua_block *blocks[MOST_ROOTS];
    for (size_t k = 0; k < count; k++)
        if (!clua_storage_enter(arrays[k]->storage, error)) return false;
    for (size_t done = 0; done < count;) {
        done += gather_batch(arrays + done, count - done, &next);
        if (next.count && !clua_compute(next.roots, next.count, blocks, error)) return false;
        for (int k = 0; k < next.count; k++) clua_storage_fill(next.storages[k], blocks[k]);
    }
    return true;
}

static bool describe_copy(const clua_array *array, clua_text *text, clua_error *error) {
    clua_node *root = clua_array_node(array, error);
    bool ok = root && clua_compute_describe(&root, 1, true, text, error);
    clua_node_release(root);
    return ok;
}

bool clua_array_describe_all(const clua_array *const *arrays, size_t count, bool as_source, clua_text *text,
                             clua_error *error) {
    batch next;
    bool is_pending = false;
    for (size_t done = 0; done<count; is_pending |= next.count> 0) {
        done += gather_batch(arrays + done, count - done, &next);
        if (next.count && !clua_compute_describe(next.roots, next.count, as_source, text, error))
            return false;
    }
    if (as_source && !is_pending && count && !describe_copy(arrays[0], text, error)) return false;
    if (as_source && !text->length)
        clua_text_add(text, "/* There are no elements, so no kernel is needed. */\n");
    return clua_text_check(text, error);
}

/* Parts are computed one by one until that has cost as much as the whole would. */
static bool is_worth_storing(const clua_array *part) {
    clua_storage *storage = part->storage;
    clua_storage_settle(storage);
    if (!storage->pending || clua_array_bytes(part) >= storage->size / 2) return true;
    storage->bytes_taken += clua_array_bytes(part) + LAUNCH_BYTES;
    return storage->bytes_taken >= storage->size && storage->size <= clua_pool_limit(storage->context) / 8;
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
