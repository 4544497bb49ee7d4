#include "ops/matmul.h"

#include "exec/evaluate.h"
#include "runtime/process.h"
#include "runtime/queue.h"
#include "runtime/task.h"

#include <clblast_c.h>
#include <pthread.h>

/* From this many multiplications on, one product fills a device, and batching gains nothing. */
#define LARGE_PRODUCT 0x1p27

/* The most that NVIDIA's devices take in a launch's third dimension. */
enum { LARGEST_BATCH = 65535 };

/* CLBlast fills its table of tunings on first use with no lock, so two threads' first products can crash. */
static pthread_mutex_t library_lock = PTHREAD_MUTEX_INITIALIZER;

/* A batch of row-major matrices, as BLAS describes it. */
typedef struct {
    clua_block *block;
    CLBlastTranspose transpose;
    size_t offset, leading;
    int64_t stride;
} matrices;

typedef struct {
    clua_dtype dtype;
    size_t count, m, n, k;
    matrices a, b, c;
    bool is_batch;
    clua_block *scratch; /* for a single product */
} product;

#define SIZES(p) CLBlastLayoutRowMajor, p->a.transpose, p->b.transpose, p->m, p->n, p->k
#define PLACE(x) x.offset, x.leading
#define SINGLE(x) x.block->memory, PLACE(x)
#define BATCH(x) SINGLE(x), (size_t)x.stride

/* dtype, the letter of CLBlast's routines, its numbers' type, and their initialiser for 1 */
#define PRECISIONS(X)                         \
    X(CLUA_FLOAT32, S, float, 1)              \
    X(CLUA_FLOAT64, D, double, 1)             \
    X(CLUA_COMPLEX64, C, cl_float2, .s = {1}) \
    X(CLUA_COMPLEX128, Z, cl_double2, .s = {1})

static cl_int scratch_size(const product *p, cl_command_queue queue, size_t *size) {
    switch (p->dtype) {
#define X(dtype, letter, ...)                                                                               \
    case dtype:                                                                                             \
        return CLBlast##letter##GemmTempBufferSize(SIZES(p), PLACE(p->a), PLACE(p->b), PLACE(p->c), &queue, \
                                                   size);
        PRECISIONS(X)
#undef X
    default: return CL_INVALID_VALUE;
    }
}

static cl_int gemm(const product *p, cl_command_queue queue, cl_event *event) {
    switch (p->dtype) {
#define X(dtype, letter, T, one)                                                                         \
    case dtype:                                                                                          \
        if (p->scratch)                                                                                  \
            return CLBlast##letter##gemmWithTempBuffer(SIZES(p), (T){one}, SINGLE(p->a), SINGLE(p->b),   \
                                                       (T){0}, SINGLE(p->c), &queue, event,              \
                                                       p->scratch->memory);                              \
        return CLBlast##letter##gemmStridedBatched(SIZES(p), (T){one}, BATCH(p->a), BATCH(p->b), (T){0}, \
                                                   BATCH(p->c), p->count, &queue, event);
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
    CLBlastClearCache();
}

/* Whether the rows (axis 1) or columns (axis 2) are contiguous and lie one after another. */
static bool has_lines(const clua_layout *layout, int axis) {
    int other = 3 - axis;
    return layout->strides[other] == 1 && layout->strides[axis] >= layout->shape.lengths[other];
}

/* An evaluated array that BLAS can describe: the view itself where it can be. */
static bool prepare(const clua_array *array, bool batched, clua_array *result, clua_error *error) {
    if (batched || !(has_lines(&array->layout, 1) || has_lines(&array->layout, 2)))
        return clua_array_contiguous(array, result, error);
    if (!clua_array_evaluate(array, error)) return false;
    *result = clua_array_share(array);
    return true;
}

static matrices describe(const clua_array *array) {
    clua_layout layout = array->layout;
    if (clua_layout_is_contiguous(&layout)) layout = clua_layout_row_major(&layout.shape);
    bool by_rows = has_lines(&layout, 1);
    return (matrices){.block = array->storage->block,
                      .transpose = by_rows ? CLBlastTransposeNo : CLBlastTransposeYes,
                      .offset = (size_t)array->layout.offset,
                      .leading = (size_t)layout.strides[by_rows ? 1 : 2],
                      .stride = layout.strides[0]};
}

static bool check_reach(int64_t elements, clua_error *error) {
    if (elements <= INT32_MAX) return true;
    return clua_fail(error, "the product needs %lld elements in one piece, and the limit is 2^31 - 1",
                     (long long)elements);
}

static bool submit(clua_context *context, const product *p, clua_error *error) {
    clua_last_use *uses[] = {&p->a.block->last_use, &p->b.block->last_use, &p->c.block->last_use,
                             p->scratch ? &p->scratch->last_use : NULL};
    clua_command command = {.call = "CLBlast's GEMM",
                            .enqueue = enqueue,
                            .details = p,
                            .uses = uses,
                            .use_count = p->scratch ? 4 : 3,
                            .work =
                                clua_lead_kind(p->dtype, (p->is_batch ? p->count : 1) * p->m * p->n * p->k)};
    context->attached[CLUA_SLOT_BLAS] = (clua_attachment){context, forget_programs};
    clua_foreign_call call = clua_queue_begin_foreign(context, command.work);
    bool submitted = clua_queue_submit(context, &command, error);
    clua_queue_end_foreign(context, call, "gemm", 0);
    context->stats.launches += submitted;
    return submitted;
}

/* Scratch memory comes from the pool, where it is counted and reused. */
static bool submit_single(clua_context *context, product p, clua_error *error) {
    size_t size = 0;
    pthread_mutex_lock(&library_lock);
    cl_int status = scratch_size(&p, clua_queue_handle(context->queue), &size);
    pthread_mutex_unlock(&library_lock);
    if (!clua_status_check(status, "CLBlast's GEMM", error) ||
        !check_reach((int64_t)(size / clua_dtypes[p.dtype].size), error))
        return false;
    p.scratch = clua_block_allocate(context, size, error);
    bool done = p.scratch && submit(context, &p, error);
    clua_block_release(p.scratch);
    return done;
}

static bool submit_each(clua_context *context, product p, clua_error *error) {
    for (size_t done = 0; done < p.count; done++) {
        if (!submit_single(context, p, error)) return false;
        p.a.offset += (size_t)p.a.stride;
        p.b.offset += (size_t)p.b.stride;
        p.c.offset += (size_t)p.c.stride;
    }
    return true;
}

/* The blocks are those of c, a and b. */
static bool run(const void *details, clua_block *const *blocks, clua_error *error) {
    product p = *(const product *)details;
    p.c.block = blocks[0], p.a.block = blocks[1], p.b.block = blocks[2];
    return p.is_batch ? submit(p.c.block->context, &p, error) : submit_each(p.c.block->context, p, error);
}

static bool multiply(const clua_array *a, const clua_array *b, const clua_array *c, bool batched,
                     clua_error *error) {
    const clua_array *arrays[] = {a, b, c};
    for (size_t k = 0; k < CLUA_COUNT(arrays); k++)
        if (!check_reach(clua_layout_extent(&arrays[k]->layout).end, error)) return false;

    const int64_t *lengths = c->layout.shape.lengths;
    product p = {.dtype = c->dtype,
                 .count = (size_t)lengths[0],
                 .m = (size_t)lengths[1],
                 .n = (size_t)lengths[2],
                 .k = (size_t)a->layout.shape.lengths[2],
                 .a = describe(a),
                 .b = describe(b),
                 .c = describe(c)};

    /* For some sizes CLBlast's batched routine ignores offsets and strides, so it only gets whole arrays. */
    p.is_batch = batched && p.a.offset == 0 && p.b.offset == 0;
    clua_block *blocks[] = {p.c.block, p.a.block, p.b.block};
    return clua_task_perform(clua_array_context(c), &(clua_task){run, &p, sizeof p, blocks, .count = 3},
                             error);
}

static bool check_operands(const clua_array *a, const clua_array *b, clua_error *error) {
    const clua_shape *left = &a->layout.shape, *right = &b->layout.shape;
    if (clua_array_context(a) != clua_array_context(b))
        return clua_fail(error, "the arrays are in different contexts; move one with to()");
    if (a->dtype == b->dtype && left->ndim == 3 && right->ndim == 3 &&
        left->lengths[0] == right->lengths[0] && left->lengths[2] == right->lengths[1])
        return true;
    return clua_fail(error, "cannot multiply %s %s by %s %s", clua_dtypes[a->dtype].name,
                     clua_shape_format(left).text, clua_dtypes[b->dtype].name, clua_shape_format(right).text);
}

bool clua_matmul(const clua_array *a, const clua_array *b, clua_array *result, clua_error *error) {
    if (!clua_process_check(error) || !check_operands(a, b, error)) return false;
    const int64_t *lengths = a->layout.shape.lengths;
    clua_shape shape = {3, {lengths[0], lengths[1], b->layout.shape.lengths[2]}};
    bool batched = lengths[0] > 1 && lengths[0] <= LARGEST_BATCH &&
                   (double)(lengths[1] * lengths[2]) * (double)shape.lengths[2] < LARGE_PRODUCT;

    clua_array left = {0}, right = {0}, made = {0};
    bool done = clua_array_empty(clua_array_context(a), a->dtype, &shape, &made, error) &&
                prepare(a, batched, &left, error) && prepare(b, batched, &right, error) &&
                multiply(&left, &right, &made, batched, error);
    if (done) *result = clua_array_share(&made);
    clua_array_release(&left);
    clua_array_release(&right);
    clua_array_release(&made);
    return done;
}
