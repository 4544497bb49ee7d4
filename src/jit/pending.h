/* Between arrays and the nodes that stand for them. */
#ifndef CLUA_JIT_PENDING_H
#define CLUA_JIT_PENDING_H

#include "array/array.h"
#include "expr/node.h"

/* A node for the values that the array has now, in a shape that broadcasts to the array's. A pending array
 * gives its graph if the view only reshapes or broadcasts it, and is evaluated otherwise. */
clua_node *clua_array_node(const clua_array *array, clua_error *error);

/* A pending array of a node that was just computed from others, whose reference it takes. Fails if that is
 * NULL. It is evaluated at once if `urgent`, or if the context is eager. */
bool clua_array_from_node(clua_node *node, bool urgent, clua_array *result, clua_error *error);

/* Gives a pending storage the block that its node was computed into. */
void clua_storage_settle(clua_storage *storage);

#endif
