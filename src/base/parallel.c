#include "base/parallel.h"

#include "base/integers.h"
#include "base/signals.h"

#include <pthread.h>
#include <stdbool.h>
#include <unistd.h>

size_t clua_parallel_count(size_t wanted) {
    if (wanted <= 1) return 1;
    return (size_t)clua_clamp(sysconf(_SC_NPROCESSORS_ONLN), 1,
                              wanted < CLUA_MOST_SHARES ? (int64_t)wanted : CLUA_MOST_SHARES);
}

void clua_parallel_run(void *(*work)(void *share), void *shares, size_t count, size_t size) {
    pthread_t threads[CLUA_MOST_SHARES];
    bool started[CLUA_MOST_SHARES] = {false};
    if (count > 1) {
        sigset_t before = clua_signals_block();
        for (size_t k = 1; k < count; k++)
            started[k] = pthread_create(&threads[k], NULL, work, (char *)shares + k * size) == 0;
        clua_signals_unblock(&before);
    }
    for (size_t k = 0; k < count; k++)
        if (started[k])
            pthread_join(threads[k], NULL);
        else
            work((char *)shares + k * size);
}
