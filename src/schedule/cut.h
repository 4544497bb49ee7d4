/* Where to cut a graph that a loop keeps growing, so that the loop stays in bounded memory and settles on a
 * few kernels. */
#ifndef CLUA_SCHEDULE_CUT_H
#define CLUA_SCHEDULE_CUT_H

#include "graph/node.h"
#include "schedule/limits.h"

static inline bool clua_cut_is_due(const clua_node *root) {
    return root->bulk > CLUA_MOST_PENDING || root->folded * CLUA_FOLDED_PART > 1 ||
           root->arrivals.count > CLUA_MOST_ARRIVALS;
}

/* Lists, borrowed, the nodes under `root` that should be stored now, and returns how many. With none, it has
 * corrected the graph's estimates of its bulk and its folds. */
int clua_cut_find(clua_node *root, clua_node *frontier[CLUA_LATEST_CUT]);

#endif
