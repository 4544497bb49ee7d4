/* How far the host runs ahead of a queue. Commands go in batches of about an eighth of a second, and after
 * each the host waits for the one before. What a command costs is learnt from those waits. */
#ifndef CLUA_RUNTIME_THROTTLE_H
#define CLUA_RUNTIME_THROTTLE_H

#include <stdbool.h>
#include <stdint.h>

enum { CLUA_LONGEST_BATCH = 256, CLUA_COST_BITS = 12 };

typedef struct {
    uint16_t kinds[CLUA_LONGEST_BATCH];
    float costs[CLUA_LONGEST_BATCH]; /* as expected at the time, in seconds */
    int count;
    float cost;
    uint64_t began;
} clua_batch;

/* Starts as {0}. Kinds that share a place share a cost, which only blurs the estimate. */
typedef struct {
    float costs[1 << CLUA_COST_BITS]; /* 0 until one has been timed */
    clua_batch batches[2];
    int open;
} clua_throttle;

/* Mixes a number that a command's time depends on into its kind. Only its magnitude counts. */
static inline uint64_t clua_throttle_kind(uint64_t kind, uint64_t amount) {
    return kind * 67 + (uint64_t)__builtin_clzll(amount | 1);
}

void clua_throttle_add(clua_throttle *throttle, uint64_t kind);
bool clua_throttle_is_full(const clua_throttle *throttle);

/* Opens the next batch. The host has just waited for the one before the open one, from the time `since`. */
void clua_throttle_advance(clua_throttle *throttle, uint64_t since);

#endif
