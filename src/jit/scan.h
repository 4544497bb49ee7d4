/* The launcher for scans. */
#ifndef CLUA_JIT_SCAN_H
#define CLUA_JIT_SCAN_H

#include "jit/fold.h"

/* Scans the work's items in row-major order down the rows of `space`, which has as many elements. */
bool clua_scan_launch(clua_context *context, const clua_work *work, clua_fold_space space, clua_error *error);

#endif
