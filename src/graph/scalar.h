/* A single number on the host, and its bytes in each dtype. */
#ifndef CLUA_GRAPH_SCALAR_H
#define CLUA_GRAPH_SCALAR_H

#include "graph/dtype.h"

#include <stdint.h>

/* Bools and integers are in `integer`, with uint64 as its bit pattern; the others in `re` and `im`. */
typedef struct {
    clua_kind kind;
    int64_t integer;
    double re, im;
} clua_scalar;

clua_scalar clua_scalar_load(clua_dtype dtype, const void *element);

/* Converts as a cast does: integers wrap, fractions are cut off, an imaginary part is dropped. */
void clua_scalar_store(clua_scalar value, clua_dtype dtype, void *element);

/* Refuses a number outside an integer dtype's range, and a complex number for a real dtype. */
bool clua_scalar_check(clua_scalar value, clua_dtype dtype, clua_error *error);

/* The dtype that such a value makes by itself. */
clua_dtype clua_scalar_dtype(clua_kind kind, bool prefers_doubles);

#endif
