/* Writing to arrays while pending expressions still read them. */
#ifndef CLUA_EXEC_WRITE_H
#define CLUA_EXEC_WRITE_H

#include "graph/array.h"

/* Call this before anything writes to the view's memory. It refuses a read-only view, evaluates the storage,
 * and gives the pending expressions that read those elements their own copy. No value changes. */
bool clua_array_prepare_write(const clua_array *view, clua_error *error);

/* Broadcasts and casts `source` into `target`. They may overlap, or be in different contexts. */
bool clua_array_assign(const clua_array *target, const clua_array *source, clua_error *error);

/* A copy in another context, by way of the host. */
bool clua_array_transfer(const clua_array *array, clua_context *context, clua_array *result,
                         clua_error *error);

#endif
