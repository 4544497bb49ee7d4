/* The launcher for elementwise work. */
#ifndef CLUA_JIT_MAP_H
#define CLUA_JIT_MAP_H

#include "jit/job.h"

/* Computes every root into its target, in one kernel. With a `listing`, only writes that kernel's source. */
bool clua_map_launch(clua_context *context, const clua_work *work, clua_text *listing, clua_error *error);

/* The axes by falling stride, which is the order that follows `layout` through memory. Those that it does not
 * move along come first. */
void clua_order_by_stride(const clua_layout *layout, int *axes, int count);

#endif
