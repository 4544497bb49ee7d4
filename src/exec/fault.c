#include "exec/fault.h"

#include "runtime/transfer.h"

#include <inttypes.h>
#include <stdlib.h>

/* Fault in kernels/lib/faults.cl. */
typedef struct {
    int64_t value, bound;
    int32_t kind;
} fault_record;

enum {
    FAULT_INDEX = 1,
    FAULT_BIN,
    FAULT_ROW_STARTS,
    FAULT_SINGULAR,
    FAULT_INDEFINITE,
    FAULT_UNCONVERGED,
    FAULT_NOT_FINITE,
    FAULT_PARAMETER
};

typedef struct {
    clua_block *block;
    bool armed;
} fault_state;

static void release_state(void *state) {
    clua_block_release(((fault_state *)state)->block);
    free(state);
}

static fault_state *create_state(clua_context *context, clua_error *error) {
    fault_state *state = clua_allocate(sizeof *state, error);
    if (!state) return NULL;
    state->block = clua_block_allocate(context, sizeof(fault_record), error);
    if (state->block && clua_block_clear(state->block, sizeof(fault_record), error)) return state;
    release_state(state);
    return NULL;
}

clua_block *clua_fault_arm(clua_context *context, clua_error *error) {
    clua_attachment *slot = &context->attached[CLUA_SLOT_FAULTS];
    if (!slot->state) slot->state = create_state(context, error);
    if (!slot->state) return NULL;
    slot->release = release_state;
    fault_state *state = slot->state;
    state->armed = true;
    return state->block;
}

static bool report_matrix(const fault_record *record, const char *complaint, clua_error *error) {
    return clua_fail(error, "matrix %" PRId64 " of %" PRId64 " in a compiled %s", record->value,
                     record->bound, complaint);
}

static bool report(const fault_record *record, clua_error *error) {
    switch (record->kind) {
    case FAULT_INDEX:
        return clua_fail(error, "index %" PRId64 " in an index array is out of range for length %" PRId64,
                         record->value, record->bound);
    case FAULT_ROW_STARTS:
        return clua_fail(error,
                         "row_starts of a compiled csr must go from 1 to %" PRId64
                         " and not fall, but entry %" PRId64 " does not",
                         record->bound, record->value);
    case FAULT_BIN:
        return clua_fail(error,
                         "bincount met the value %" PRId64
                         ", but under cl.compile it has only its minlength of %" PRId64 " bins",
                         record->value, record->bound);
    case FAULT_PARAMETER:
        return clua_fail(error, "in a compiled function, the parameter %.8s has a value that is not allowed",
                         (const char *)&record->value);
    case FAULT_INDEFINITE: return report_matrix(record, "cholesky is not positive definite", error);
    case FAULT_UNCONVERGED: return report_matrix(record, "factorisation does not converge", error);
    case FAULT_NOT_FINITE:
        return report_matrix(record, "factorisation is not finite: it has NaN or infinity in it", error);
    default: return report_matrix(record, "solve or inv is singular", error);
    }
}

bool clua_fault_check(clua_context *context, clua_error *error) {
    fault_state *state = context->attached[CLUA_SLOT_FAULTS].state;
    if (!state || !state->armed) return true;
    fault_record record;
    if (!clua_block_read(state->block, 0, sizeof record, &record, error)) return false;
    if (record.kind && !clua_block_clear(state->block, sizeof record, error)) return false;
    state->armed = false;
    return !record.kind || report(&record, error);
}
