/* The whole OpenCL C text of a job's kernel. */
#ifndef CLUA_JIT_SOURCE_H
#define CLUA_JIT_SOURCE_H

#include "jit/job.h"

void clua_source_write(clua_text *text, const clua_job *job, const clua_skeleton *skeleton);

#endif
