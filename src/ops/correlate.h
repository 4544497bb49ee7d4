/* One pass of a linear filter. lua/clua/ndimage/correlation.lua brings other arrays to this form. */
#ifndef CLUA_OPS_CORRELATE_H
#define CLUA_OPS_CORRELATE_H

#include "graph/array.h"

/* The twin of `Filter` in kernels/skeletons/correlate.cl. */
typedef struct {
    cl_long lengths[4]; /* what the array counts as: depth, height, width, channels */
    cl_long size[3];    /* of the weights, along the first three */
    cl_long centre[3];  /* the weight that falls on the element itself */
    cl_long mode;       /* one of kernels/lib/ndimage/border.cl */
    cl_long sparse;     /* weights of zero are left out */
} clua_filter;

/* The input and the weights are any views of one context, both float32 or both float64. `outside` is the
 * value beyond the ends in constant mode. The result has the input's shape. */
bool clua_correlate(const clua_array *input, const clua_array *weights, const clua_filter *filter,
                    double outside, clua_array *result, clua_error *error);

#endif
