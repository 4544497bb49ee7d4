/* The generated heart of a kernel: ElementRun, produce_run and consume_run, as kernels/runs.cl describes
 * them. */
#ifndef CLUA_JIT_BODY_H
#define CLUA_JIT_BODY_H

#include "jit/job.h"

void clua_body_write(clua_text *text, const clua_job *job);

#endif
