#include "exec/evaluate.h"

#include "exec/compute.h"
#include "exec/recording.h"

enum { MOST_ROOTS = 256 };

bool clua_storage_capture(clua_storage *storage, clua_error *error) {
    clua_recorder *recorder = storage->context->recorder;
    storage->context->recorder = NULL;
    bool is_real = clua_array_evaluate(&(clua_array){.storage = storage}, error) &&
                   clua_block_check_real(storage->block, error);
    storage->context->recorder = recorder;
    return is_real && clua_recording_capture(storage, error);
}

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

bool clua_array_describe_pending(const clua_array *const *arrays, size_t count, bool as_source,
                                 clua_text *text, bool *found, clua_error *error) {
    batch next;
    for (size_t done = 0; done < count;) {
        done += gather_batch(arrays + done, count - done, &next);
        *found |= next.count > 0;
        if (next.count && !clua_compute_describe(next.roots, next.count, as_source, text, error))
            return false;
    }
    return true;
}
