/* Errors that only a kernel can notice, such as a bad value in an index array. */
#ifndef CLUA_EXEC_FAULT_H
#define CLUA_EXEC_FAULT_H

#include "runtime/pool.h"

/* The record that `report_index` in kernels/lib/faults.cl writes to, borrowed for one launch. */
clua_block *clua_fault_arm(clua_context *context, clua_error *error);

/* Fails, once, if a kernel has reported a fault. Call it whenever device data reaches the host. It costs
 * nothing unless such a kernel has run since the last call. */
bool clua_fault_check(clua_context *context, clua_error *error);

#endif
