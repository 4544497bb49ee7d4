/* The launcher for histograms: it adds up values by their keys, with the expressions for both fused in. */
#ifndef CLUA_OPS_TALLY_H
#define CLUA_OPS_TALLY_H

#include "exec/call.h"

/* `fold` calls kernels/lib/pick/run_sum.cl with int keys and sums of `dtype`: uint32, uint64, float32 or
 * float64. Keys outside 0 to `bins` - 1 are skipped. The result is private tables, of shape (tables, bins),
 * for the caller to sum. */
bool clua_array_tally(const clua_call *fold, clua_dtype dtype, int32_t bins, clua_array *result,
                      clua_error *error);

#endif
