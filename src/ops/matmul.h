/* Products of stacks of matrices. lua/clua/linalg/product.lua chooses who multiplies. */
#ifndef CLUA_OPS_MATMUL_H
#define CLUA_OPS_MATMUL_H

#include "graph/array.h"

typedef enum {
    CLUA_BY_TILES,    /* pending work, of float32 or float64, or with matrix units of float16 */
    CLUA_BY_OPENBLAS, /* these two begin at once, and take any float or complex dtype but float16 */
    CLUA_BY_CLBLAST,
} clua_multiplier;

/* Whether its library, if it has one, is installed. */
bool clua_multiplier_load(clua_multiplier multiplier, clua_error *error);

/* Of (count, m, k) and (count, k, n), which have one dtype and are not empty. The result is
 * (parts, count, m, n), and its parts are still to be added up. That of float16 is float32. */
bool clua_matmul(clua_multiplier multiplier, const clua_array *a, const clua_array *b, clua_array *result,
                 clua_error *error);

#endif
