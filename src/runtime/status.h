/* OpenCL's status codes as errors. */
#ifndef CLUA_RUNTIME_STATUS_H
#define CLUA_RUNTIME_STATUS_H

#include "base/error.h"

#include <CL/cl.h>

/* True for CL_SUCCESS. Otherwise the error names `call` and the code; allocation failures count as out of
 * memory. */
bool clua_status_check(cl_int status, const char *call, clua_error *error);

bool clua_status_lacks_memory(cl_int status);

#endif
