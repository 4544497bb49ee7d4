#include "io/dataset.h"

#include "runtime/memory.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Faulting in small pages takes longer than reading a cached file into them. */
void *clua_allocate_large(size_t size, clua_error *error) {
    char *memory = clua_allocate(size, error);
    if (memory) clua_memory_prefer_huge_pages(memory, size);
    return memory;
}

bool clua_dataset_allocate(clua_dataset *data, uint64_t limit, clua_error *error) {
    if (!clua_shape_check(&data->shape, error)) return false;
    size_t size = clua_dataset_bytes(data);
    if (size > limit)
        return clua_fail(error, "shape %s of %s takes %zu bytes, and the memory limit is %" PRIu64,
                         clua_shape_format(&data->shape).text, clua_dtypes[data->dtype].name, size, limit);
    return (data->elements = clua_allocate_large(size, error)) != NULL;
}

static void destroy(clua_dataset *data) {
    if (data) clua_dataset_release(data);
    free(data);
}

void clua_dataset_release(clua_dataset *data) {
    for (size_t k = 0; k < data->count; k++) destroy(data->members[k]);
    destroy(data->header);
    free(data->members);
    free(data->name);
    free(data->elements);
    clua_text_free(&data->text);
    *data = (clua_dataset){0};
}

static clua_dataset *create(clua_form form, clua_error *error) {
    clua_dataset *data = clua_allocate(sizeof *data, error);
    if (data) data->form = form;
    return data;
}

/* The list is full whenever its length is a power of two. */
static bool make_room(clua_dataset *group, clua_error *error) {
    if (group->count & (group->count - 1)) return true;
    clua_dataset **members = realloc(group->members, (2 * group->count + 1) * sizeof(clua_dataset *));
    if (!members) return clua_fail_memory(error, "out of host memory for %zu members", group->count);
    group->members = members;
    return true;
}

clua_dataset *clua_dataset_add(clua_dataset *group, const char *name, clua_form form, clua_error *error) {
    group->form = CLUA_GROUP;
    clua_dataset *member = make_room(group, error) ? create(form, error) : NULL;
    if (!member) return NULL;
    group->members[group->count++] = member;
    if (!name) return member;
    if (!(member->name = clua_allocate(strlen(name) + 1, error))) return NULL;
    strcpy(member->name, name);
    return member;
}

void clua_dataset_remove_last(clua_dataset *group) {
    destroy(group->members[--group->count]);
}

clua_dataset *clua_dataset_add_header(clua_dataset *data, clua_form form, clua_error *error) {
    return data->header = create(form, error);
}

bool clua_dataset_add_number(clua_dataset *group, const char *name, clua_scalar value, clua_error *error) {
    clua_dataset *member = clua_dataset_add(group, name, CLUA_NUMBERS, error);
    if (!member) return false;
    member->dtype = clua_scalar_dtype(value.kind, true);
    if (!clua_dataset_allocate(member, UINT64_MAX, error)) return false;
    clua_scalar_store(value, member->dtype, member->elements);
    return true;
}

bool clua_dataset_add_integer(clua_dataset *group, const char *name, int64_t value, clua_error *error) {
    return clua_dataset_add_number(group, name, (clua_scalar){CLUA_KIND_SIGNED, .integer = value}, error);
}

bool clua_dataset_add_string(clua_dataset *group, const char *name, const char *string, clua_error *error) {
    clua_dataset *member = clua_dataset_add(group, name, CLUA_STRINGS, error);
    if (member) clua_text_append(&member->text, string, strlen(string) + 1);
    return member && clua_text_check(&member->text, error);
}

bool clua_dataset_append(clua_dataset *strings, const char *string, size_t length, clua_error *error) {
    length = strnlen(string, length);
    char *place = clua_text_extend(&strings->text, length + 1);
    if (!place) return clua_text_check(&strings->text, error);
    memcpy(place, string, length);
    place[length] = '\0';
    strings->shape.ndim = 1;
    strings->shape.lengths[0]++;
    return true;
}

const clua_dataset *clua_dataset_find(const clua_dataset *group, const char *name) {
    for (size_t k = 0; group && k < group->count; k++)
        if (group->members[k]->name && strcmp(group->members[k]->name, name) == 0) return group->members[k];
    return NULL;
}

char **clua_dataset_list_strings(const clua_dataset *strings, clua_error *error) {
    size_t count = clua_dataset_count(strings);
    char **list = clua_allocate(count * sizeof *list, error), *next = strings->text.data;
    for (size_t k = 0; list && k < count; k++, next += strlen(next) + 1) list[k] = next;
    return list;
}

int64_t clua_dataset_integer(const clua_dataset *group, const char *name, int64_t otherwise) {
    const clua_dataset *member = clua_dataset_find(group, name);
    return member && member->form == CLUA_NUMBERS ? clua_dataset_value(member, 0).integer : otherwise;
}

const char *clua_dataset_string(const clua_dataset *group, const char *name, const char *otherwise) {
    const clua_dataset *member = clua_dataset_find(group, name);
    return member && member->form == CLUA_STRINGS ? member->text.data : otherwise;
}

void clua_dataset_normalize_bools(clua_dataset *data) {
    unsigned char *bytes = data->elements;
    size_t count = data->dtype == CLUA_BOOL ? clua_dataset_count(data) : 0;
    for (size_t k = 0; k < count; k++) bytes[k] = bytes[k] != 0;
}

#define CAST(id, From)                                                                       \
    case CLUA_##id:                                                                          \
        if (cast->dtype == CLUA_FLOAT32)                                                     \
            for (size_t k = 0; k < count; k++) floats[k] = (float)((const From *)from)[k];   \
        else                                                                                 \
            for (size_t k = 0; k < count; k++) doubles[k] = (double)((const From *)from)[k]; \
        return true;

/* The usual casts, as loops that vectorise. False for any other. */
static bool cast_to_floats(const clua_dataset *data, const clua_dataset *cast) {
    const void *from = data->elements;
    float *floats = cast->elements;
    double *doubles = cast->elements;
    size_t count = clua_dataset_count(data);
    if (cast->dtype != CLUA_FLOAT32 && cast->dtype != CLUA_FLOAT64) return false;
    switch (data->dtype) {
        CAST(UINT8, uint8_t)
        CAST(INT16, int16_t)
        CAST(UINT16, uint16_t)
        CAST(INT32, int32_t)
        CAST(FLOAT32, float)
        CAST(FLOAT64, double)
    default: return false;
    }
}

static void cast_each(const clua_dataset *data, const clua_dataset *cast) {
    for (size_t k = 0, count = clua_dataset_count(data); k < count; k++) {
        clua_scalar value = clua_dataset_value(data, k);
        if (data->dtype == CLUA_UINT64 && value.integer < 0 && !clua_dtype_is_integer(cast->dtype))
            value = (clua_scalar){.kind = CLUA_KIND_FLOAT, .re = (double)(uint64_t)value.integer};
        clua_scalar_store(value, cast->dtype, clua_dataset_element(cast, k));
    }
}

bool clua_dataset_convert(clua_dataset *data, clua_dtype dtype, clua_error *error) {
    if (dtype == data->dtype) return true;
    clua_dataset cast = {.dtype = dtype, .shape = data->shape};
    if (!clua_dataset_allocate(&cast, UINT64_MAX, error)) return false;
    if (!cast_to_floats(data, &cast)) cast_each(data, &cast);
    free(data->elements);
    data->elements = cast.elements;
    data->dtype = dtype;
    return true;
}

typedef uint16_t __attribute__((may_alias)) half_word;

/* By half words, which vectorises where there is no instruction to shuffle bytes. */
static inline void swap_each(half_word *word, size_t count, size_t size) {
    for (size_t halves = size / 2; count--; word += halves) {
        uint16_t reversed[4];
        for (size_t k = 0; k < halves; k++) reversed[k] = word[halves - 1 - k];
        for (size_t k = 0; k < halves; k++) word[k] = (uint16_t)(reversed[k] << 8 | reversed[k] >> 8);
    }
}

/* A constant size unrolls the inner loops. */
void clua_swap_bytes(void *words, size_t count, size_t size) {
    if (size == 2) swap_each(words, count, 2);
    if (size == 4) swap_each(words, count, 4);
    if (size == 8) swap_each(words, count, 8);
}
