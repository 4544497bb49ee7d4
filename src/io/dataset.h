/* What a file holds, in host memory: the tree of values that every codec reads and writes. */
#ifndef CLUA_IO_DATASET_H
#define CLUA_IO_DATASET_H

#include "base/text.h"
#include "graph/layout.h"
#include "graph/scalar.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the codecs assume a little-endian host");

typedef enum {
    CLUA_NUMBERS, /* `elements`, of a dtype and a shape */
    CLUA_STRINGS, /* `text`, with as many strings as the shape says */
    CLUA_GROUP,   /* `members`, in order */
    CLUA_LINK,    /* another name for `original`, which comes earlier in the tree and does not hold it */
} clua_form;

/* Starts as {0}. Its owner releases it, whether or not the call that filled it succeeded. */
typedef struct clua_dataset {
    clua_form form;
    char *name; /* in its group; NULL in one that is a list */
    clua_dtype dtype;
    clua_shape shape;
    bool column_major; /* of numbers, and only ever set by a reader */
    void *elements;
    clua_text text; /* each string ends with a NUL; with no axes, the one string may hold others */
    struct clua_dataset **members;
    size_t count;
    const struct clua_dataset *original;
    struct clua_dataset *header; /* or NULL; what it holds is the codec's to say */
} clua_dataset;

/* As clua_allocate, for memory that a file will fill. */
void *clua_allocate_large(size_t size, clua_error *error);

/* Makes room for zeroed elements, unless they are more than `limit` bytes. */
bool clua_dataset_allocate(clua_dataset *data, uint64_t limit, clua_error *error);

/* Leaves {0}, so it can run twice. */
void clua_dataset_release(clua_dataset *data);

/* These two give a dataset of that form, which its parent owns and never moves, or NULL. The first makes the
 * parent a group, and copies the name, which may be NULL. */
clua_dataset *clua_dataset_add(clua_dataset *group, const char *name, clua_form form, clua_error *error);
clua_dataset *clua_dataset_add_header(clua_dataset *data, clua_form form, clua_error *error);

/* Each adds a member with no axes. */
bool clua_dataset_add_number(clua_dataset *group, const char *name, clua_scalar value, clua_error *error);
bool clua_dataset_add_integer(clua_dataset *group, const char *name, int64_t value, clua_error *error);
bool clua_dataset_add_string(clua_dataset *group, const char *name, const char *string, clua_error *error);

void clua_dataset_remove_last(clua_dataset *group);

/* Lengthens a list of strings by one, which ends at its first NUL if it has any. */
bool clua_dataset_append(clua_dataset *strings, const char *string, size_t length, clua_error *error);

/* NULL if there is no such member, or no group. */
const clua_dataset *clua_dataset_find(const clua_dataset *group, const char *name);

/* A pointer to each string, in a list for the caller to `free`, or NULL. */
char **clua_dataset_list_strings(const clua_dataset *strings, clua_error *error);

/* The value of a member that is one integer or bool, or one string, if it is there. */
int64_t clua_dataset_integer(const clua_dataset *group, const char *name, int64_t otherwise);
const char *clua_dataset_string(const clua_dataset *group, const char *name, const char *otherwise);

/* Casts every element, as clua_scalar_store does. */
bool clua_dataset_convert(clua_dataset *data, clua_dtype dtype, clua_error *error);

/* Reverses the bytes of each of `count` words of `size` bytes. */
void clua_swap_bytes(void *words, size_t count, size_t size);

/* Files take any byte but 0 as true; kernels rely on 1. */
void clua_dataset_normalize_bools(clua_dataset *data);

/* How many numbers or strings. */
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
