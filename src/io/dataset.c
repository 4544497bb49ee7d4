#define _DEFAULT_SOURCE /* for madvise */
#include "io/dataset.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

/* Faulting in small pages takes longer than reading a cached file into them. */
static void prefer_huge_pages(char *memory, size_t size) {
#ifdef MADV_HUGEPAGE
    const size_t huge = 2 << 20, skipped = -(uintptr_t)memory % huge;
    if (size >= 2 * huge) madvise(memory + skipped, (size - skipped) / huge * huge, MADV_HUGEPAGE);
#else
    (void)memory, (void)size;
#endif
}

bool clua_dataset_allocate(clua_dataset *data, uint64_t limit, clua_error *error) {
    if (!clua_shape_check(&data->shape, error)) return false;
    size_t size = clua_dataset_bytes(data);
    if (size > limit)
        return clua_fail(error, "shape %s of %s takes %zu bytes, and the memory limit is %" PRIu64,
                         clua_shape_format(&data->shape).text, clua_dtypes[data->dtype].name, size, limit);
    data->elements = clua_allocate(size, error);
    if (data->elements) prefer_huge_pages(data->elements, size);
    return data->elements != NULL;
}

void clua_dataset_release(clua_dataset *data) {
    free(data->elements);
    clua_text_free(&data->header);
    *data = (clua_dataset){0};
}

bool clua_dataset_convert(clua_dataset *data, clua_dtype dtype, clua_error *error) {
    if (dtype == data->dtype) return true;
    clua_dataset cast = {.dtype = dtype, .shape = data->shape};
    if (!clua_dataset_allocate(&cast, UINT64_MAX, error)) return false;
    for (size_t k = 0, count = clua_dataset_count(data); k < count; k++) {
        clua_scalar value = clua_dataset_value(data, k);
        if (data->dtype == CLUA_UINT64 && value.integer < 0 && !clua_dtype_is_integer(dtype))
            value = (clua_scalar){.kind = CLUA_KIND_FLOAT, .re = (double)(uint64_t)value.integer};
        clua_scalar_store(value, dtype, clua_dataset_element(&cast, k));
    }
    free(data->elements);
    data->elements = cast.elements;
    data->dtype = dtype;
    return true;
}

static inline void swap_each(char *word, size_t count, size_t size) {
    for (; count--; word += size) {
        uint64_t bits = 0;
        memcpy(&bits, word, size);
        bits = __builtin_bswap64(bits) >> (64 - 8 * size);
        memcpy(word, &bits, size);
    }
}

/* A constant size turns each copy into one instruction. */
void clua_swap_bytes(void *words, size_t count, size_t size) {
    if (size == 2) swap_each(words, count, 2);
    if (size == 4) swap_each(words, count, 4);
    if (size == 8) swap_each(words, count, 8);
}
