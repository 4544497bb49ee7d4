/* Products on a CPU device, whose memory is the host's. */
#include "base/interrupt.h"
#include "ops/blas_lock.h"
#include "ops/matmul/gemm.h"
#include "runtime/mapped.h"

#include <cblas.h>
#include <string.h>

#define FUNCTIONS(X) X(cblas_sgemm) X(cblas_dgemm) X(cblas_cgemm) X(cblas_zgemm) X(cblas_ssyrk) X(cblas_dsyrk)
CLUA_LIBRARY(openblas, "libopenblas.so.0", "libopenblas0", FUNCTIONS);

typedef struct {
    const char *a, *b;
    char *c;
    int k;
} operands;

static CBLAS_TRANSPOSE transpose(clua_matrices matrices) {
    return matrices.is_transposed ? CblasTrans : CblasNoTrans;
}

static void multiply_general(const clua_gemm *p, operands at) {
    const cl_float2 one = {.s = {1}}, zero = {0};
    const cl_double2 wide_one = {.s = {1}}, wide_zero = {0};
#define GEMM(letter, one, zero)                                                                          \
    openblas.cblas_##letter##gemm(CblasRowMajor, transpose(p->a), transpose(p->b), (int)p->m, (int)p->n, \
                                  at.k, one, (const void *)at.a, (int)p->a.leading, (const void *)at.b,  \
                                  (int)p->b.leading, zero, (void *)at.c, (int)p->n)
    switch (p->dtype) {
    case CLUA_FLOAT32: GEMM(s, 1, 0); break;
    case CLUA_FLOAT64: GEMM(d, 1, 0); break;
    case CLUA_COMPLEX64: GEMM(c, &one, &zero); break;
    default: GEMM(z, &wide_one, &wide_zero); break;
    }
}

/* A real matrix times its own transpose takes half the work. */
static bool is_symmetric(const clua_gemm *p, operands at) {
    enum { LEAST_SIDE = 32 };
    return clua_dtypes[p->dtype].kind == CLUA_KIND_FLOAT && at.a == at.b && p->m == p->n &&
           p->n >= LEAST_SIDE && p->a.leading == p->b.leading && p->a.is_transposed != p->b.is_transposed;
}

static inline void mirror(char *square, size_t side, size_t size) {
    enum { BAND = 16 };
    for (size_t first = 0; first < side; first += BAND)
        for (size_t row = first; row < side; row++)
            for (size_t column = first; column < first + BAND && column < row; column++)
                memcpy(square + (row * side + column) * size, square + (column * side + row) * size, size);
}

static void multiply_symmetric(const clua_gemm *p, operands at) {
#define SYRK(letter, Real)                                                                            \
    openblas.cblas_##letter##syrk(CblasRowMajor, CblasUpper, transpose(p->a), (int)p->n, at.k, 1,     \
                                  (const void *)at.a, (int)p->a.leading, 0, (void *)at.c, (int)p->n), \
        mirror(at.c, (size_t)p->n, sizeof(Real))
    if (p->dtype == CLUA_FLOAT32)
        SYRK(s, float);
    else
        SYRK(d, double);
}

static bool run(const void *details, void *const *memory, clua_error *error) {
    const clua_gemm *p = details;
    int64_t size = (int64_t)clua_dtypes[p->dtype].size;
    char *results = memory[0];
    for (int64_t done = 0; done < p->k; done += p->part) {
        int64_t a = p->a.offset + done * (p->a.is_transposed ? p->a.leading : 1);
        int64_t b = p->b.offset + done * (p->b.is_transposed ? 1 : p->b.leading);
        for (int64_t matrix = 0; matrix < p->count; matrix++, results += p->m * p->n * size) {
            if (!clua_interrupt_check(error)) return false;
            operands at = {(char *)memory[1] + (a + matrix * p->a.stride) * size,
                           (char *)memory[2] + (b + matrix * p->b.stride) * size, results,
                           (int)(p->k - done < p->part ? p->k - done : p->part)};
            clua_blas_lock();
            (is_symmetric(p, at) ? multiply_symmetric : multiply_general)(p, at);
            clua_blas_unlock();
        }
    }
    return true;
}

static bool multiply(const clua_gemm *gemm, clua_block *const *blocks, clua_error *error) {
    clua_host_work work = {"gemm",
                           run,
                           gemm,
                           sizeof *gemm,
                           3,
                           {blocks[0], blocks[1], blocks[2]},
                           {CLUA_MAP_OVERWRITE, CLUA_MAP_READ, CLUA_MAP_READ}};
    return clua_host_perform(&work, error);
}

const clua_blas clua_openblas = {&openblas_library, 64, multiply};
