/* Turning pending arrays into memory. */
#ifndef CLUA_EXEC_EVALUATE_H
#define CLUA_EXEC_EVALUATE_H

#include "base/text.h"
#include "graph/array.h"
#include "runtime/recorder.h"

/* Starts the work, if any. Afterwards `array->storage->block` is there to be read. */
bool clua_array_evaluate(const clua_array *array, clua_error *error);

/* The same for several, which are planned together where their contexts agree. */
bool clua_array_evaluate_all(const clua_array *const *arrays, size_t count, clua_error *error);

/* Appends what `clua_compute_describe` says of that work, and sets `*found` if there is any. */
bool clua_array_describe_pending(const clua_array *const *arrays, size_t count, bool as_source,
                                 clua_text *text, bool *found, clua_error *error);

/* Evaluates a storage that was there before the recording, and makes it a part of that. */
bool clua_storage_capture(clua_storage *storage, clua_error *error);

/* Whatever reads or writes a storage calls this first. */
static inline bool clua_storage_enter(clua_storage *storage, clua_error *error) {
    const clua_recorder *recorder = storage->context->recorder;
    return !recorder || storage->recorder == recorder->serial || clua_storage_capture(storage, error);
}

#endif
