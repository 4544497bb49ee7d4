/* The OpenCL C expression for one operation, with $0, $1 and $2 standing for its arguments. */
#ifndef CLUA_JIT_FORM_H
#define CLUA_JIT_FORM_H

#include "expr/node.h"

/* The dtype that $T, $U and $D stand for in the node's form. */
clua_dtype clua_form_dtype(const clua_node *node);

/* `on_gpu` is the tuning. */
const char *clua_form_of(const clua_node *node, bool on_gpu);

/* The dtype whose functions the node calls, or CLUA_DTYPES. */
clua_dtype clua_form_library(const clua_node *node);

/* Whether it calls the math library, which a CPU does best on whole vectors. */
bool clua_form_wants_vectors(const clua_node *node);

/* The type in which an integer dtype wraps. */
const char *clua_form_unsigned_type(clua_dtype dtype);

#endif
