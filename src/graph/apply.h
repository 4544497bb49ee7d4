/* From an operation and its operands to typed nodes: promotion, casts, and the rewrites that depend on a Lua
 * number's value. */
#ifndef CLUA_GRAPH_APPLY_H
#define CLUA_GRAPH_APPLY_H

#include "graph/node.h"

/* A node, borrowed, or a Lua number where that is NULL. */
typedef struct {
    clua_node *node;
    clua_scalar value;
} clua_term;

/* There are as many terms as the operation takes, and each has `size` elements or one. */
clua_node *clua_op_apply(clua_context *context, clua_op op, const clua_term *terms, int64_t size,
                         clua_error *error);

#endif
