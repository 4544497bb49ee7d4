/* Freed objects of one size, kept for reuse. A collector frees thousands at once, which is malloc's slow
 * case. */
#ifndef CLUA_BASE_SPARES_H
#define CLUA_BASE_SPARES_H

#include "base/error.h"

#include <string.h>

/* Starts as {0}. */
typedef struct {
    void *first;
    size_t count;
} clua_spares;

static inline void *clua_spares_pop(clua_spares *spares) {
    void *object = spares->first;
    spares->first = *(void **)object;
    __builtin_prefetch(spares->first, 1);
    spares->count--;
    return object;
}

/* Zeroed memory, as from `clua_allocate`. `size` is the same every time. */
static inline void *clua_spares_take(clua_spares *spares, size_t size, clua_error *error) {
    return spares->first ? memset(clua_spares_pop(spares), 0, size) : clua_allocate(size, error);
}

/* Keeps the object, or frees it if there are enough. */
void clua_spares_give(clua_spares *spares, void *object);

void clua_spares_free(clua_spares *spares);

#endif
