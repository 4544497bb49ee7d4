/* Several states at once, each on its own thread, from before the driver has started. */
#include "host.h"

#include <pthread.h>

enum { THREADS = 4, STATES_A_THREAD = 3 };

static pthread_barrier_t start;

static const char script[] = "local x = cl.full(1000, seed, 'float32')\n"
                             "for step = 1, 20 do\n"
                             "  x:assign(x + 1)\n"
                             "  assert(x:sum() == 1000 * (seed + step))\n"
                             "end\n"
                             "assert(not pcall(cl.reshape, x, 7))\n"
                             "local twice = cl.program('kernel void f(global float *x) { *x *= 2; }').f\n"
                             "twice(1, x)\n"
                             "assert(x[1] == 2 * (seed + 20))\n"
                             "assert(cl.fft.fft(cl.full(8, seed, 'complex64'))[1].re == 8 * seed)";

static void *work(void *seed) {
    pthread_barrier_wait(&start);
    for (int k = 0; k < STATES_A_THREAD; k++) {
        lua_State *L = open_state();
        lua_pushinteger(L, *(int *)seed + k);
        lua_setglobal(L, "seed");
        RUN(L, script);
        lua_close(L);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[THREADS];
    int seeds[THREADS];
    EXPECT(!pthread_barrier_init(&start, NULL, THREADS));
    for (int k = 0; k < THREADS; k++) {
        seeds[k] = 100 * k;
        EXPECT(!pthread_create(&threads[k], NULL, work, &seeds[k]));
    }
    for (int k = 0; k < THREADS; k++) EXPECT(!pthread_join(threads[k], NULL));
    return 0;
}
