#include "ops/matmul.h"

#include "base/integers.h"
#include "exec/evaluate.h"
#include "exec/pending.h"
#include "exec/read.h"
#include "ops/matmul/gemm.h"
#include "runtime/process.h"
#include "schedule/plan.h"

#include <stdlib.h>

/* OpenBLAS adds up a small product's depth in turn: 16384 floats come out 4e-6 off, and 512 only 3e-7. */
enum { LEAST_BLAS_PART = 1 << 9 };

static const clua_blas *const libraries[] = {
    [CLUA_BY_OPENBLAS] = &clua_openblas, [CLUA_BY_CLBLAST] = &clua_clblast};

bool clua_multiplier_load(clua_multiplier multiplier, clua_error *error) {
    return !libraries[multiplier] || clua_library_load(libraries[multiplier]->library, error);
}

static clua_shape result_shape(const clua_array *a, const clua_array *b, int64_t part) {
    const int64_t *lengths = a->layout.shape.lengths;
    return (clua_shape){
        4, {clua_divide_up(lengths[2], part), lengths[0], lengths[1], b->layout.shape.lengths[2]}};
}

/* By tiles */

/* Whether neighbours in memory lie in a column. */
static bool is_by_columns(const clua_array *array) {
    const int64_t *strides = array->layout.strides;
    return strides[1] != 0 && (strides[2] == 0 || llabs(strides[1]) < llabs(strides[2]));
}

static clua_node *in_memory_order(const clua_array *array, clua_error *error) {
    clua_array view = *array;
    if (is_by_columns(array)) clua_layout_permute(&view.layout, (const int[]){0, 2, 1});
    return clua_array_node(&view, error);
}

static bool multiply_by_tiles(const clua_array *a, const clua_array *b, clua_array *result,
                              clua_error *error) {
    const int64_t *lengths = a->layout.shape.lengths;
    clua_device_profile profile = clua_context_profile(clua_array_context(a));
    clua_product product = {lengths[0],
                            lengths[1],
                            b->layout.shape.lengths[2],
                            lengths[2],
                            .left_by_depth = !is_by_columns(a),
                            .right_by_depth = is_by_columns(b)};
    product.part = clua_product_part(&profile, a->dtype, &product);
    clua_shape shape = result_shape(a, b, product.part);
    if (!clua_shape_check(&shape, error)) return false;
    clua_node *left = in_memory_order(a, error);
    clua_node *node = clua_node_product(left, left ? in_memory_order(b, error) : NULL, &product, error);
    return clua_array_from_node(node, &shape, a->storage->shared || b->storage->shared, result, error);
}

/* By a library */

/* Whether the rows (axis 1) or columns (axis 2) are contiguous, and lie one after another within an int. */
static bool has_lines(const clua_layout *layout, int axis) {
    int other = 3 - axis;
    return layout->strides[other] == 1 && layout->strides[axis] >= layout->shape.lengths[other] &&
           layout->strides[axis] <= INT32_MAX;
}

/* Gives an evaluated array that BLAS can describe, which is the view itself where it can be. */
static bool prepare(const clua_array *array, clua_array *result, clua_matrices *matrices, clua_error *error) {
    clua_layout layout = array->layout;
    if (has_lines(&layout, 1) || has_lines(&layout, 2)) {
        if (!clua_array_evaluate(array, error)) return false;
        *result = clua_array_share(array);
    } else {
        if (!clua_array_contiguous(array, result, error)) return false;
        layout = clua_layout_row_major(&layout.shape);
    }
    bool by_rows = has_lines(&layout, 1);
    *matrices =
        (clua_matrices){!by_rows, result->layout.offset, layout.strides[by_rows ? 1 : 2], layout.strides[0]};
    return true;
}

static bool multiply_by_library(const clua_blas *blas, const clua_array *a, const clua_array *b,
                                clua_array *result, clua_error *error) {
    const int64_t *lengths = a->layout.shape.lengths;
    clua_gemm gemm = {a->dtype,   lengths[0],        lengths[1], b->layout.shape.lengths[2],
                      lengths[2], .part = lengths[2]};
    if (blas->part)
        gemm.part = clua_clamp(blas->part * (gemm.m < gemm.n ? gemm.m : gemm.n), LEAST_BLAS_PART, INT32_MAX);
    clua_shape shape = result_shape(a, b, gemm.part);
    clua_array left = {0}, right = {0}, made = {0};
    bool ok = prepare(a, &left, &gemm.a, error) && prepare(b, &right, &gemm.b, error) &&
              clua_array_empty(clua_array_context(a), a->dtype, &shape, &made, error) &&
              blas->multiply(&gemm,
                             (clua_block *[]){made.storage->block, left.storage->block, right.storage->block},
                             error);
    clua_array_release(&left);
    clua_array_release(&right);
    return clua_array_deliver(ok, &made, result);
}

bool clua_matmul(clua_multiplier multiplier, const clua_array *a, const clua_array *b, clua_array *result,
                 clua_error *error) {
    if (clua_array_context(a) != clua_array_context(b)) return clua_fail(error, CLUA_DIFFERENT_CONTEXTS);
    if (multiplier == CLUA_BY_TILES) return multiply_by_tiles(a, b, result, error);
    return clua_process_check(error) && clua_multiplier_load(multiplier, error) &&
           multiply_by_library(libraries[multiplier], a, b, result, error);
}
