#include "graph/dtype.h"

#include <string.h>

const clua_dtype_info clua_dtypes[] = {
#define X(id, name, kind, size, stored, computed) {name, CLUA_KIND_##kind, size, stored, computed},
    CLUA_DTYPE_TABLE(X)
#undef X
        [CLUA_ITEM] = {"item", CLUA_KINDS, 0, "Item", "Item"},
    [CLUA_VOID] = {"void", CLUA_KINDS, 0, "void", "void"},
};

bool clua_dtype_parse(const char *name, clua_dtype *dtype, clua_error *error) {
    for (*dtype = 0; *dtype < CLUA_DTYPES; ++*dtype)
        if (strcmp(clua_dtypes[*dtype].name, name) == 0) return true;
    return clua_fail(error,
                     "unknown dtype '%.100s' (there are bool, int8 to int64, uint8 to uint64, float16, "
                     "float32, float64, complex64 and complex128)",
                     name);
}

clua_dtype clua_dtype_find(clua_kind kind, size_t size) {
    clua_dtype dtype = 0;
    while (dtype < CLUA_DTYPES && (clua_dtypes[dtype].kind != kind || clua_dtypes[dtype].size != size))
        dtype++;
    return dtype;
}

clua_dtype clua_dtype_real(clua_dtype dtype) {
    if (clua_dtypes[dtype].kind != CLUA_KIND_COMPLEX) return dtype;
    return clua_dtype_find(CLUA_KIND_FLOAT, clua_dtypes[dtype].size / 2);
}
