/* OpenCL's status codes as errors. */
#ifndef CLUA_RUNTIME_STATUS_H
#define CLUA_RUNTIME_STATUS_H

#include "base/error.h"

#include <CL/cl.h>

/* The error names `call` and the code; allocation failures count as out of memory. */
void clua_status_explain(cl_int status, const char *call, clua_error *error);

/* True for CL_SUCCESS; anything else is explained. */
static inline bool clua_status_check(cl_int status, const char *call, clua_error *error) {
    if (status != CL_SUCCESS) clua_status_explain(status, call, error);
    return status == CL_SUCCESS;
}

bool clua_status_lacks_memory(cl_int status);

#endif
