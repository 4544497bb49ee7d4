/* The limits of fusion, which keep a loop that never evaluates in bounded memory and on a few kernels. */
#ifndef CLUA_JIT_LIMIT_H
#define CLUA_JIT_LIMIT_H

#include "expr/node.h"

/* For a node that has just been made: computes parts of its graph until the rest is within the limits. */
bool clua_limit_enforce(clua_node *root, clua_error *error);

/* Computes a costly node before it is broadcast over a much larger shape. */
bool clua_limit_broadcast(clua_node *node, const clua_shape *shape, clua_error *error);

#endif
