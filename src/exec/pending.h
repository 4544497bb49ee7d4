/* Between arrays and the nodes that stand for them. */
#ifndef CLUA_EXEC_PENDING_H
#define CLUA_EXEC_PENDING_H

#include "graph/array.h"

/* A node for the values that the array has now, in row-major order. A pending array is evaluated only if the
 * view has another dtype. */
clua_node *clua_array_node(const clua_array *array, clua_error *error);

/* The same for an array that broadcasts to `shape`. One element stays one. */
clua_node *clua_array_node_as(const clua_array *array, const clua_shape *shape, clua_error *error);

/* A pending array of a node, whose reference it takes. Fails if that is NULL. It is evaluated at once if
 * `urgent`, or if the context is eager. */
bool clua_array_from_node(clua_node *node, const clua_shape *shape, bool urgent, clua_array *result,
                          clua_error *error);

/* A pending copy in that dtype: always an independent, row-major array. */
bool clua_array_cast(const clua_array *array, clua_dtype dtype, clua_array *result, clua_error *error);

#endif
