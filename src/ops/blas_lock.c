#include "ops/blas_lock.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* The handler that is registered last runs first, so this one comes before the library's own. */
static void guard_forks(void) {
    pthread_atfork(clua_blas_lock, clua_blas_unlock, clua_blas_unlock);
}

void clua_blas_lock(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, guard_forks);
    pthread_mutex_lock(&lock);
}

void clua_blas_unlock(void) {
    pthread_mutex_unlock(&lock);
}
