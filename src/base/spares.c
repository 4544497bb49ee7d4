#include "base/spares.h"

#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
enum { MOST_SPARES = 0 }; /* so that it sees every use after a release */
#else
enum { MOST_SPARES = 8192 };
#endif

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
    while (spares->first) free(clua_spares_pop(spares));
}
