/* Computing nodes into memory, after which they are loads. */
#ifndef CLUA_JIT_COMPUTE_H
#define CLUA_JIT_COMPUTE_H

#include "expr/node.h"

/* Nodes of one context. Those of one shape share a kernel while they fit; those that are leaves are skipped.
 * None may be held only by the others. */
bool clua_compute_nodes(clua_node *const *nodes, int count, clua_error *error);

/* Call this before any other kernel takes these graphs. It computes and keeps the parts that kernels keep
 * asking for, so that `x = x * k; print(x:sum())` does not make a longer kernel each time round. */
bool clua_compute_popular(clua_node *const *roots, int count, clua_error *error);

#endif
