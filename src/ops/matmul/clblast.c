/* Large products on a GPU whose matrix units are out of reach. CLBlast has a tuning for each such device. */
#include "ops/matmul/gemm.h"
#include "runtime/command.h"
#include "runtime/task.h"

#include <clblast_c.h>
#include <pthread.h>

#define BOTH(X, letter) X(CLBlast##letter##GemmTempBufferSize) X(CLBlast##letter##gemmWithTempBuffer)
#define FUNCTIONS(X) BOTH(X, S) BOTH(X, D) BOTH(X, C) BOTH(X, Z) X(CLBlastClearCache)
CLUA_LIBRARY(clblast, "libclblast.so.1", "libclblast1", FUNCTIONS);

/* CLBlast fills its table of tunings on first use with no lock, so two threads' first products can crash. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

/* One matrix of the stack. */
typedef struct {
    clua_gemm gemm;
    size_t offset; /* of its result */
    clua_block *c, *a, *b, *scratch;
} product;

/* dtype, the letter of its routines, its numbers' type, and their initialiser for 1 */
#define PRECISIONS(X)                         \
    X(CLUA_FLOAT32, S, float, 1)              \
    X(CLUA_FLOAT64, D, double, 1)             \
    X(CLUA_COMPLEX64, C, cl_float2, .s = {1}) \
    X(CLUA_COMPLEX128, Z, cl_double2, .s = {1})

#define TRANSPOSE(x) (p->gemm.x.is_transposed ? CLBlastTransposeYes : CLBlastTransposeNo)
#define SIZES CLBlastLayoutRowMajor, TRANSPOSE(a), TRANSPOSE(b), p->gemm.m, p->gemm.n, p->gemm.k
#define PLACE(x) p->gemm.x.offset, p->gemm.x.leading

static cl_int scratch_size(const product *p, cl_command_queue queue, size_t *size) {
    switch (p->gemm.dtype) {
#define X(dtype, letter, T, one)                                                                            \
    case dtype:                                                                                             \
        return clblast.CLBlast##letter##GemmTempBufferSize(SIZES, PLACE(a), PLACE(b), p->offset, p->gemm.n, \
                                                           &queue, size);
        PRECISIONS(X)
#undef X
    default: return CL_INVALID_VALUE;
    }
}

static cl_int gemm(const product *p, cl_command_queue queue, cl_event *event) {
    switch (p->gemm.dtype) {
#define X(dtype, letter, T, one)                                                                   \
    case dtype:                                                                                    \
        return clblast.CLBlast##letter##gemmWithTempBuffer(                                        \
            SIZES, (T){one}, p->a->memory, PLACE(a), p->b->memory, PLACE(b), (T){0}, p->c->memory, \
            p->offset, p->gemm.n, &queue, event, p->scratch->memory);
        PRECISIONS(X)
#undef X
    default: return CL_INVALID_VALUE;
    }
}

static cl_int enqueue(const void *details, cl_command_queue queue, cl_uint wait_count,
                      const cl_event *wait_for, cl_event *event) {
    cl_int status = wait_count ? clEnqueueBarrierWithWaitList(queue, wait_count, wait_for, NULL) : CL_SUCCESS;
    if (status != CL_SUCCESS) return status;
    pthread_mutex_lock(&library_lock);
    status = gemm(details, queue, event);
    pthread_mutex_unlock(&library_lock);
    return status;
}

/* CLBlast's programs would keep the OpenCL context alive until exit. It can only forget them all. */
static void forget_programs(void *state) {
    (void)state;
    pthread_mutex_lock(&library_lock);
    clblast.CLBlastClearCache();
    pthread_mutex_unlock(&library_lock);
}

static bool submit(clua_context *context, const product *p, clua_error *error) {
    clua_last_use *uses[] = {&p->a->last_use, &p->b->last_use, &p->c->last_use, &p->scratch->last_use};
    clua_command command = {"CLBlast's GEMM",
                            enqueue,
                            p,
                            uses,
                            .use_count = CLUA_COUNT(uses),
                            .work = clua_throttle_kind(p->gemm.dtype, p->gemm.m * p->gemm.n * p->gemm.k)};
    context->attached[CLUA_SLOT_BLAS] = (clua_attachment){context, forget_programs};
    clua_foreign_call call = clua_queue_begin_foreign(context, command.work);
    bool submitted = clua_queue_submit(context, &command, error);
    clua_queue_end_foreign(context, call, "gemm", 0);
    context->stats.launches += submitted;
    return submitted;
}

/* Scratch memory comes from the pool, where it is counted and reused. */
static bool submit_with_scratch(clua_context *context, product p, clua_error *error) {
    size_t size = 0;
    pthread_mutex_lock(&library_lock);
    cl_int status = scratch_size(&p, clua_queue_handle(context->queue), &size);
    pthread_mutex_unlock(&library_lock);
    if (!clua_status_check(status, "CLBlast's GEMM", error)) return false;
    p.scratch = clua_block_allocate(context, size, error);
    bool done = p.scratch && submit(context, &p, error);
    clua_block_release(p.scratch);
    return done;
}

static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    product p = {*(const clua_gemm *)details, .c = blocks[0], .a = blocks[1], .b = blocks[2]};
    for (int64_t done = 0; done < p.gemm.count; done++) {
        if (!submit_with_scratch(p.c->context, p, error)) return false;
        p.gemm.a.offset += p.gemm.a.stride, p.gemm.b.offset += p.gemm.b.stride;
        p.offset += (size_t)(p.gemm.m * p.gemm.n);
    }
    return true;
}

static bool multiply(const clua_gemm *gemm, clua_block *const *blocks, clua_error *error) {
    return clua_task_perform(blocks[0]->context, &(clua_task){run, gemm, sizeof *gemm, blocks, .count = 3},
                             error);
}

const clua_blas clua_clblast = {&clblast_library, 0, multiply};
