/* What a file holds, in host memory: the value that every codec reads and writes. */
#ifndef CLUA_IO_DATASET_H
#define CLUA_IO_DATASET_H

#include "base/text.h"
#include "graph/layout.h"
#include "graph/scalar.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the codecs assume a little-endian host");

/* Starts as {0}. Its owner releases it, whether or not the call that filled it succeeded. */
typedef struct {
    clua_dtype dtype;
    clua_shape shape;
    bool column_major; /* only ever set by a reader */
    void *elements;
    clua_text header; /* its form is the codec's: see mrc.h and table.h */
} clua_dataset;

/* Makes room for elements of undefined content, unless they are more than `limit` bytes. */
bool clua_dataset_allocate(clua_dataset *data, uint64_t limit, clua_error *error);

/* Leaves {0}, so it can run twice. */
void clua_dataset_release(clua_dataset *data);

/* Casts every element, as clua_scalar_store does. */
bool clua_dataset_convert(clua_dataset *data, clua_dtype dtype, clua_error *error);

/* Reverses the bytes of each of `count` words of `size` bytes. */
void clua_swap_bytes(void *words, size_t count, size_t size);

static inline size_t clua_dataset_count(const clua_dataset *data) {
    return (size_t)clua_shape_size(&data->shape);
}

static inline size_t clua_dataset_bytes(const clua_dataset *data) {
    return clua_dataset_count(data) * clua_dtypes[data->dtype].size;
}

static inline void *clua_dataset_element(const clua_dataset *data, size_t position) {
    return (char *)data->elements + position * clua_dtypes[data->dtype].size;
}

static inline clua_scalar clua_dataset_value(const clua_dataset *data, size_t position) {
    return clua_scalar_load(data->dtype, clua_dataset_element(data, position));
}

#endif
