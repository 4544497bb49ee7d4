/* The launcher for reductions. */
#ifndef CLUA_JIT_REDUCE_H
#define CLUA_JIT_REDUCE_H

#include "jit/fold.h"

/* Folds the items that `root` gives over the axes whose bits are set in `axes`. The results fill the block in
 * row-major order: finished, or as they are if `dtype` is CLUA_ITEM. float16 is not allowed. */
bool clua_reduce_launch(const clua_snippet *fold, clua_node *root, unsigned axes, clua_block *results,
                        clua_dtype dtype, clua_error *error);

/* One pass of that, over an arranged and packed job: a result for each part, and for each stacked row. */
bool clua_reduce_pass(const clua_job *job, clua_fold_space space, clua_fold_cut cut, bool by_columns,
                      clua_block *results, clua_dtype dtype, bool finished, clua_error *error);

#endif
