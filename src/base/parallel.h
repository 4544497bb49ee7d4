/* Sharing work on the host among threads that last only as long as it does. */
#ifndef CLUA_BASE_PARALLEL_H
#define CLUA_BASE_PARALLEL_H

#include <stddef.h>

enum { CLUA_MOST_SHARES = 8 };

/* At least 1, and no more than are wanted, or than there are processors. */
size_t clua_parallel_count(size_t wanted);

/* Calls `work` on each of `count` shares of `size` bytes, and waits for all. The caller's thread takes the
 * first, and any for which no thread could be started. */
void clua_parallel_run(void *(*work)(void *share), void *shares, size_t count, size_t size);

#endif
