/* A context: one device with its default queue, memory pool, counters and caches. One thread uses it at a
 * time. */
#ifndef CLUA_RUNTIME_CONTEXT_H
#define CLUA_RUNTIME_CONTEXT_H

#include "base/free_list.h"
#include "base/list.h"
#include "runtime/device.h"
#include "runtime/device_profile.h"
#include "runtime/settings.h"

typedef struct clua_queue clua_queue;
typedef struct clua_pool clua_pool;

typedef struct {
    uint64_t launches, copied_bytes, programs, compiles, live_bytes, pooled_bytes, peak_bytes;
} clua_stats;

/* What the context's objects weigh, in bytes, for a garbage collector that cannot see them. */
typedef struct {
    uint64_t live;
    uint64_t added;     /* since the collector's last step */
    uint64_t survivors; /* of its last full collection */
    uint64_t fresh;     /* what the pool has had to create since then */
    uint64_t objects;   /* how many have been made */
} clua_weight;

/* The last count of a pending graph's nodes, and the walk that marked them. */
typedef struct {
    uint64_t walk;
    int count;
} clua_census;

/* State that a higher layer keeps with the context. It is released before the pool and the queue, so it
 * may hold blocks, but never a reference to the context. */
typedef enum {
    CLUA_SLOT_PLANS,
    CLUA_SLOT_KERNELS,
    CLUA_SLOT_FAULTS,
    CLUA_SLOT_FFT,
    CLUA_SLOT_FFT_PROOFS,
    CLUA_SLOT_BLAS,
    CLUA_SLOT_STAGING,
    CLUA_SLOT_SAMPLERS,
    CLUA_SLOTS
} clua_slot;
typedef struct {
    void *state;
    void (*release)(void *state);
} clua_attachment;

typedef struct clua_context {
    size_t references;
    cl_context handle;
    clua_device device;
    int group_halvings, local_halvings; /* of the device's limits, for kernels that could not have them */
    clua_settings settings;
    clua_queue *queue; /* the default; the others follow it */
    clua_pool *pool;
    clua_stats stats;
    clua_weight weight;
    uint64_t blocks_made;
    clua_link peers;       /* for the owner of the settings to list its contexts by */
    clua_link pending;     /* the storages that have a node, the oldest first */
    uint64_t clock, walks; /* count the computed nodes that have been made, and the walks over them */
    clua_census census;
    clua_free_list spare_nodes, spare_details, spare_storages;
    struct clua_recorder *recorder; /* NULL unless a function is being recorded */
    uint64_t loop_step;             /* a serial while the step of a loop is being traced, or else 0 */
    clua_attachment attached[CLUA_SLOTS];
} clua_context;

clua_context *clua_context_retain(clua_context *context);

static inline void clua_context_add_weight(clua_context *context, uint64_t bytes) {
    context->weight.live += bytes;
    context->weight.added += bytes;
}

/* The bytes of device memory that the context may hold. */
uint64_t clua_context_memory_limit(const clua_context *context);

/* Whether kernels take their CPU shape: the `tuning` setting, else the kind of device. */
bool clua_context_tuned_for_cpu(const clua_context *context);

/* Whether a kernel that has been built can run in groups of that size. If not, later profiles have lower
 * limits, and the error invites the caller to repeat its work, as a lack of memory does. */
bool clua_context_admit(clua_context *context, clua_kernel_needs needs, size_t group, clua_error *error);

/* The device's facts, with the settings as they are now. */
clua_device_profile clua_context_profile(const clua_context *context);

#endif
