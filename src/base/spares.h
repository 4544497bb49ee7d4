/* Freed objects of one size, kept for reuse. A collector frees thousands at once, which is malloc's slow
 * case. */
#ifndef CLUA_BASE_SPARES_H
#define CLUA_BASE_SPARES_H

#include "base/error.h"

/* Starts as {0}. */
typedef struct {
    void *first;
    size_t count;
} clua_spares;

/* Zeroed memory, as from `clua_allocate`. `size` is the same every time. */
void *clua_spares_take(clua_spares *spares, size_t size, clua_error *error);

/* Keeps the object, or frees it if there are enough. */
void clua_spares_give(clua_spares *spares, void *object);

void clua_spares_free(clua_spares *spares);

#endif
