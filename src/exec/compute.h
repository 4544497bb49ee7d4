/* Computing nodes: from roots to a trace, to an executable from the context's cache, to launches. */
#ifndef CLUA_EXEC_COMPUTE_H
#define CLUA_EXEC_COMPUTE_H

#include "base/text.h"
#include "graph/node.h"

/* Plans the roots, which are of one context, together, and starts the work. Those that were computed nodes
 * are loads afterwards. If `results` is not NULL it receives a block for each root, which no other root has.
 *
 * If memory runs out, what has been stored by then stays stored, so a repeated call goes on from there. */
bool clua_compute(clua_node *const *roots, int count, clua_block **results, clua_error *error);

/* The same for one root that is there for its effect, whose reference it takes. Fails if that is NULL. */
bool clua_compute_effect(clua_node *root, clua_error *error);

/* Appends a line for each launch that those roots would take, or with `as_source` their kernels. */
bool clua_compute_describe(clua_node *const *roots, int count, bool as_source, clua_text *text,
                           clua_error *error);

#endif
