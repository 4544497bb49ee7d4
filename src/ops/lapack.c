#include "ops/lapack.h"

#include "base/interrupt.h"
#include "base/library.h"
#include "exec/read.h"
#include "exec/write.h"
#include "ops/blas_lock.h"
#include "runtime/mapped.h"

#include <limits.h>
#include <stdlib.h>

enum { MOST = CLUA_MAX_LAPACK_OPERANDS };

/* LAPACK counts in 32 bits. A workspace is up to 6 squares of the shorter side, 32 elements for each column,
 * or as long as the right-hand sides. */
enum { MOST_SHORTER_SIDE = 1 << 14, MOST_COLUMNS = 1 << 25, MOST_ELEMENTS = 1 << 30 };

typedef struct {
    const clua_lapack_routine *routine;
    clua_lapack_job job; /* with no memory yet */
    size_t offsets[MOST];
    int info; /* which operand that is */
    int64_t matrices;
} stack_work;

static bool allocate_copies(const stack_work *self, clua_lapack_job *job, clua_error *error) {
    for (int k = 0; k < self->info; k++) {
        clua_host_matrix *operand = &job->operands[k];
        if (!(self->routine->copied >> k & 1)) continue;
        if (!(operand->copy = clua_allocate(clua_matrix_bytes(operand), error))) return false;
    }
    return true;
}

static bool run_matrix(const stack_work *self, clua_lapack_job *job, void *const *memory, int64_t place,
                       clua_error *error) {
    for (int k = 0; k < self->info; k++) {
        clua_host_matrix *operand = &job->operands[k];
        operand->elements = (char *)memory[k] + self->offsets[k] + place * clua_matrix_bytes(operand);
    }
    job->info = 0;
    clua_blas_lock();
    bool ok = self->routine->run(job, error);
    clua_blas_unlock();
    ((int32_t *)memory[self->info])[place] = job->info;
    return ok;
}

static bool run(const void *details, void *const *memory, clua_error *error) {
    const stack_work *self = details;
    clua_lapack_job job = self->job;
    bool ok = allocate_copies(self, &job, error);
    for (int64_t place = 0; ok && place < self->matrices; place++)
        ok = clua_interrupt_check(error) && run_matrix(self, &job, memory, place, error);
    for (int k = 0; k < self->info; k++) free(job.operands[k].copy);
    for (size_t k = 0; k < CLUA_COUNT(job.workspaces); k++) free(job.workspaces[k].work);
    return ok;
}

static bool describe(const clua_array *array, bool has_workspace, clua_host_matrix *matrix,
                     clua_error *error) {
    const clua_shape *shape = &array->layout.shape;
    long long rows = shape->ndim > 1 ? shape->lengths[1] : 1,
              columns = shape->ndim > 2 ? shape->lengths[2] : 1;
    bool fits = has_workspace ? (rows <= MOST_SHORTER_SIDE || columns <= MOST_SHORTER_SIDE) &&
                                    columns <= MOST_COLUMNS && rows * columns <= MOST_ELEMENTS
                              : rows <= INT_MAX && columns <= INT_MAX;
    *matrix = (clua_host_matrix){array->dtype, (int)rows, (int)columns, NULL, NULL};
    return fits || clua_fail(error, "a matrix of %lld by %lld is too large for LAPACK", rows, columns);
}

bool clua_lapack_perform(const clua_lapack_call *call, clua_error *error) {
    const clua_lapack_routine *routine = clua_lapack_find(call->routine);
    if (!routine) return clua_fail(error, "there is no routine %s", call->routine);
    stack_work self = {routine,
                       {.options = call->options},
                       .info = call->count - 1,
                       .matrices = call->operands[0]->layout.shape.lengths[0]};
    clua_host_work work = {routine->name, run, &self, sizeof self, .count = call->count};
    clua_array inputs[MOST] = {0};
    bool ok = clua_lapack_load(error);
    for (int k = 0; ok && k < self.info; k++)
        ok = describe(call->operands[k], routine->has_workspace && k < routine->inputs, &self.job.operands[k],
                      error);
    for (int k = 0; ok && k < call->count; k++)
        ok = k < routine->inputs ? clua_array_contiguous(call->operands[k], &inputs[k], error)
                                 : clua_array_prepare_write(call->operands[k], error);
    for (int k = 0; ok && k < call->count; k++) {
        const clua_array *array = k < routine->inputs ? &inputs[k] : call->operands[k];
        self.offsets[k] = clua_array_byte_offset(array), work.blocks[k] = array->storage->block;
        work.access[k] = k < routine->inputs ? CLUA_MAP_READ : CLUA_MAP_OVERWRITE;
    }
    ok = ok && clua_host_perform(&work, error);
    for (int k = 0; k < routine->inputs; k++) clua_array_release(&inputs[k]);
    return ok;
}
