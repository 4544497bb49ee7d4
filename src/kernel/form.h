/* The OpenCL C expression for one operation, with $0, $1 and $2 standing for its arguments. */
#ifndef CLUA_KERNEL_FORM_H
#define CLUA_KERNEL_FORM_H

#include "runtime/device_profile.h"
#include "schedule/body.h"

/* The dtype that $T, $U and $D stand for in the value's form. */
clua_dtype clua_form_dtype(const clua_value *value);

const char *clua_form_of(const clua_value *value, const clua_device_profile *profile);

/* Whether it calls the math library, which a CPU does best on whole vectors. */
bool clua_form_wants_vectors(const clua_value *value, const clua_device_profile *profile);

/* The type in which an integer dtype wraps. */
const char *clua_form_unsigned_type(clua_dtype dtype);

#endif
