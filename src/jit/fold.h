/* What reductions and scans share: they see their elements as slabs of rows of columns, and fold down the
 * rows. With one column the folded elements are neighbours, and the skeletons for "rows" take over. */
#ifndef CLUA_JIT_FOLD_H
#define CLUA_JIT_FOLD_H

#include "jit/job.h"

typedef struct {
    int64_t slabs, length, columns;
} clua_fold_space;

/* How the length is shared out: in `parts` of `part` steps, each step `stacked` rows side by side. */
typedef struct {
    int64_t part, parts, stacked;
} clua_fold_cut;

/* Packs the job for a skeleton that goes down columns, and cuts it so as to fill the device. */
clua_fold_cut clua_fold_cut_columns(clua_job *job, clua_fold_space space, bool may_stack);

/* Such a skeleton, with the numbers of kernels/columns.cl from `first_number` on. */
clua_skeleton clua_fold_columns_skeleton(const clua_job *job, clua_fold_space space, clua_fold_cut cut,
                                         int first_number);

/* The same for neighbours. */
clua_fold_cut clua_fold_cut_rows(clua_job *job, clua_fold_space space);

/* How many parts one item takes on a CPU. */
int64_t clua_fold_batch(const clua_job *job, clua_fold_space space, clua_fold_cut cut);

/* A node for the items that a pass left in `block`, as (slabs, length, columns). */
clua_node *clua_fold_items(clua_block *block, clua_fold_space space, clua_error *error);

#endif
