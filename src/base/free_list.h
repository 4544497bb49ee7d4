/* Freed objects of one size, kept for reuse. A collector frees thousands at once, which is malloc's slow
 * case. */
#ifndef CLUA_BASE_FREE_LIST_H
#define CLUA_BASE_FREE_LIST_H

#include "base/error.h"

#include <string.h>

/* Starts as {0}. */
typedef struct {
    void *first;
    size_t count;
} clua_free_list;

static inline void *clua_free_list_pop(clua_free_list *list) {
    void *object = list->first;
    list->first = *(void **)object;
    __builtin_prefetch(list->first, 1);
    list->count--;
    return object;
}

/* Zeroed memory, as from `clua_allocate`. `size` is the same every time. */
static inline void *clua_free_list_take(clua_free_list *list, size_t size, clua_error *error) {
    return list->first ? memset(clua_free_list_pop(list), 0, size) : clua_allocate(size, error);
}

/* Keeps the object, or frees it if there are enough. */
void clua_free_list_give(clua_free_list *list, void *object);

void clua_free_list_free(clua_free_list *list);

#endif
