/* A product as BLAS describes it, and the libraries that take one. */
#ifndef CLUA_OPS_MATMUL_GEMM_H
#define CLUA_OPS_MATMUL_GEMM_H

#include "base/library.h"
#include "graph/array.h"

/* Row-major matrices, `stride` apart. All are in elements. */
typedef struct {
    bool is_transposed;
    int64_t offset, leading, stride;
} clua_matrices;

/* The results lie in a row. */
typedef struct {
    clua_dtype dtype;
    int64_t count, m, n, k, part;
    clua_matrices a, b;
} clua_gemm;

typedef struct {
    clua_library *library;
    int64_t part; /* of the depth, as a multiple of the result's shorter side; 0 if it takes no parts */

    /* The blocks are those of the results, a and b. */
    bool (*multiply)(const clua_gemm *gemm, clua_block *const *blocks, clua_error *error);
} clua_blas;

extern const clua_blas clua_openblas, clua_clblast;

#endif
