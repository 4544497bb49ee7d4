#include "runtime/throttle.h"

#include "base/clock.h"

#include <math.h>

#define BATCH_SECONDS 0.125F
#define UNKNOWN_SECONDS (BATCH_SECONDS / 4)
#define LEAST_SECONDS 1e-6F

void clua_throttle_add(clua_throttle *throttle, uint64_t kind) {
    clua_batch *batch = &throttle->batches[throttle->open];
    uint16_t place = (uint16_t)(kind * UINT64_C(0x9E3779B97F4A7C15) >> (64 - CLUA_COST_BITS));
    float cost = throttle->costs[place] > 0 ? throttle->costs[place] : UNKNOWN_SECONDS;
    if (batch->count == 0) batch->began = clua_clock();
    batch->kinds[batch->count] = place;
    batch->costs[batch->count++] = cost;
    batch->cost += cost;
}

bool clua_throttle_is_full(const clua_throttle *throttle) {
    const clua_batch *batch = &throttle->batches[throttle->open];
    return batch->count == CLUA_LONGEST_BATCH || batch->cost >= BATCH_SECONDS;
}

/* The batch took at least as long as the wait, and at most its whole age. Correcting no further than that
 * keeps the host's own pauses out of the costs. */
void clua_throttle_advance(clua_throttle *throttle, uint64_t since) {
    throttle->open = !throttle->open;
    clua_batch *past = &throttle->batches[throttle->open];
    uint64_t now = clua_clock();
    float took = fminf(fmaxf(past->cost, (float)(now - since) * 1e-9F), (float)(now - past->began) * 1e-9F);
    for (int k = 0; k < past->count; k++)
        throttle->costs[past->kinds[k]] = past->costs[k] * (took / past->cost) + LEAST_SECONDS;
    past->count = 0, past->cost = 0;
}
