#include "base/spares.h"

#include <stdlib.h>
#include <string.h>

#ifdef __SANITIZE_ADDRESS__
enum { MOST_SPARES = 0 }; /* so that it sees every use after a release */
#else
enum { MOST_SPARES = 8192 };
#endif

static void *pop(clua_spares *spares) {
    void *object = spares->first;
    spares->first = *(void **)object;
    spares->count--;
    return object;
}

void *clua_spares_take(clua_spares *spares, size_t size, clua_error *error) {
    return spares->first ? memset(pop(spares), 0, size) : clua_allocate(size, error);
}

void clua_spares_give(clua_spares *spares, void *object) {
    if (spares->count == MOST_SPARES) {
        free(object);
        return;
    }
    *(void **)object = spares->first;
    spares->first = object;
    spares->count++;
}

void clua_spares_free(clua_spares *spares) {
    while (spares->first) free(pop(spares));
}
