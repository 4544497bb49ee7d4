/* Bounding what pending work pins. An expression keeps its inputs' blocks alive after their arrays have moved
 * on or died, and computing a small result frees them. */
#ifndef CLUA_EXEC_UNPIN_H
#define CLUA_EXEC_UNPIN_H

#include "runtime/context.h"

/* Call it after a full collection, which leaves only arrays that somebody may ask for. Unless it is
 * `short_of_memory`, it spares work in progress. What fails stays pending. */
void clua_unpin(clua_context *context, bool short_of_memory);

#endif
