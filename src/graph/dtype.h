/* The element types. */
#ifndef CLUA_GRAPH_DTYPE_H
#define CLUA_GRAPH_DTYPE_H

#include "base/error.h"

/* In order of promotion: a later kind can hold an earlier one. */
typedef enum {
    CLUA_KIND_BOOL,
    CLUA_KIND_UNSIGNED,
    CLUA_KIND_SIGNED,
    CLUA_KIND_FLOAT,
    CLUA_KIND_COMPLEX,
    CLUA_KINDS
} clua_kind;

/* id, name, kind, bytes, OpenCL C type in memory, OpenCL C type in arithmetic */
#define CLUA_DTYPE_TABLE(X)                                   \
    X(BOOL, "bool", BOOL, 1, "uchar", "uchar")                \
    X(INT8, "int8", SIGNED, 1, "char", "char")                \
    X(INT16, "int16", SIGNED, 2, "short", "short")            \
    X(INT32, "int32", SIGNED, 4, "int", "int")                \
    X(INT64, "int64", SIGNED, 8, "long", "long")              \
    X(UINT8, "uint8", UNSIGNED, 1, "uchar", "uchar")          \
    X(UINT16, "uint16", UNSIGNED, 2, "ushort", "ushort")      \
    X(UINT32, "uint32", UNSIGNED, 4, "uint", "uint")          \
    X(UINT64, "uint64", UNSIGNED, 8, "ulong", "ulong")        \
    X(FLOAT16, "float16", FLOAT, 2, "ushort", "float")        \
    X(FLOAT32, "float32", FLOAT, 4, "float", "float")         \
    X(FLOAT64, "float64", FLOAT, 8, "double", "double")       \
    X(COMPLEX64, "complex64", COMPLEX, 8, "float2", "float2") \
    X(COMPLEX128, "complex128", COMPLEX, 16, "double2", "double2")

typedef enum {
#define X(id, ...) CLUA_##id,
    CLUA_DTYPE_TABLE(X)
#undef X
        CLUA_DTYPES, /* how many an array can have; the rest exist only inside expressions */
    CLUA_ITEM,       /* what a fold combines */
    CLUA_VOID,       /* a call made for its effect */
} clua_dtype;

typedef struct {
    const char *name;
    clua_kind kind;
    size_t size;
    const char *stored, *computed;
} clua_dtype_info;

extern const clua_dtype_info clua_dtypes[];

bool clua_dtype_parse(const char *name, clua_dtype *dtype, clua_error *error);

/* The dtype of that kind and size, or CLUA_DTYPES. */
clua_dtype clua_dtype_find(clua_kind kind, size_t size);

/* The dtype of a complex number's parts; any other dtype itself. */
clua_dtype clua_dtype_real(clua_dtype dtype);

/* Bool counts as one. */
static inline bool clua_dtype_is_integer(clua_dtype dtype) {
    return clua_dtypes[dtype].kind < CLUA_KIND_FLOAT;
}

static inline bool clua_dtype_is_double(clua_dtype dtype) {
    return dtype == CLUA_FLOAT64 || dtype == CLUA_COMPLEX128;
}

#endif
