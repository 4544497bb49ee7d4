#include "runtime/pool.h"

#include "runtime/memory.h"
#include "runtime/process.h"
#include "runtime/recorder.h"

#include <inttypes.h>
#include <stdlib.h>

/* Sizes round up to one of a number of steps between two powers of two, which wastes under 1.6% of a large
 * block. Each such size has a bin. */
enum { LARGE = 256 << 10, LARGE_STEPS = 64, SMALL_STEPS = 8, SMALLEST_STEP = 64, BINS = 64 * LARGE_STEPS };

/* A block weighs at least this much, since the driver's own costs do not shrink with it. */
enum { LEAST_WEIGHT = 64 << 10 };

/* The pool keeps as much as was ever live at once, and at least this. */
enum { LEAST_KEPT = 256 << 20 };

typedef enum { POOLED, PINNED, ADOPTED, PLACEHOLDER } origin;

typedef struct {
    clua_block block;
    origin origin;
    clua_link *bin;
    clua_link in_bin, by_age;
} entry;

struct clua_pool {
    clua_link bins[BINS], by_age; /* in order of release */
    uint64_t weight, peak_live_weight;
    uint64_t evicted; /* bytes given back since the device was last idle, which its commands may still hold */
};

static uint64_t weight_of(size_t size) {
    return size > LEAST_WEIGHT ? size : LEAST_WEIGHT;
}

static int log2_floor(uint64_t value) {
    return 63 - __builtin_clzll(value);
}

size_t clua_block_size_for(size_t size) {
    if (size == 0) return SMALLEST_STEP;
    size_t step = ((size_t)1 << log2_floor(size)) / (size >= LARGE ? LARGE_STEPS : SMALL_STEPS);
    if (step < SMALLEST_STEP) step = SMALLEST_STEP;
    return (size + step - 1) / step * step;
}

static clua_link *bin_of(clua_pool *pool, size_t rounded) {
    int power = log2_floor(rounded);
    size_t step = ((size_t)1 << power) / LARGE_STEPS;
    return &pool->bins[(size_t)power * LARGE_STEPS + rounded / step - LARGE_STEPS];
}

clua_pool *clua_pool_create(clua_error *error) {
    return clua_allocate(sizeof(clua_pool), error);
}

static void destroy(entry *held) {
    if (held->block.memory && !clua_process_is_forked()) {
        clua_last_use_clear(&held->block.last_use);
        clReleaseMemObject(held->block.memory);
    }
    free(held);
}

static void leave_pool(clua_context *context, entry *held) {
    clua_list_remove(&held->in_bin);
    clua_list_remove(&held->by_age);
    context->stats.pooled_bytes -= held->block.size;
    context->pool->weight -= weight_of(held->block.size);
}

static void evict_oldest(clua_context *context) {
    entry *oldest = CLUA_MEMBER_OF(clua_list_first(&context->pool->by_age), entry, by_age);
    leave_pool(context, oldest);
    context->pool->evicted += oldest->block.size;
    destroy(oldest);
}

/* A failure of the device is left for the next command to report. */
static void await_evicted(clua_context *context) {
    clua_error ignored;
    if (context->pool->evicted > 0) clua_queue_finish_all(context, &ignored);
    context->pool->evicted = 0;
}

void clua_pool_trim(clua_context *context) {
    while (context->pool->weight > 0) evict_oldest(context);
    await_evicted(context);
}

static bool check_limit(const clua_context *context, size_t size, clua_error *error) {
    uint64_t limit = clua_context_memory_limit(context), live = context->stats.live_bytes;
    if (size <= limit && live <= limit - size) return true;
    return clua_fail_memory(
        error, "out of device memory: %zu bytes wanted, with %" PRIu64 " in use and %s %" PRIu64, size, live,
        context->settings.memory_limit ? "a memory_limit of" : "a device of", limit);
}

/* Evicts until `size` more bytes, which are within the limit, fit beside what is left. */
static void make_room(clua_context *context, size_t size) {
    clua_pool *pool = context->pool;
    uint64_t spare = clua_context_memory_limit(context) - context->stats.live_bytes - size;
    uint64_t kept = pool->peak_live_weight > LEAST_KEPT ? pool->peak_live_weight : LEAST_KEPT;
    while (context->stats.pooled_bytes > spare || pool->weight > kept) evict_oldest(context);
    if (pool->evicted > kept || pool->evicted > spare - context->stats.pooled_bytes) await_evicted(context);
}

static void count_live(clua_context *context, size_t size) {
    clua_stats *stats = &context->stats;
    stats->live_bytes += size;
    if (stats->live_bytes > stats->peak_bytes) stats->peak_bytes = stats->live_bytes;
    clua_context_add_weight(context, weight_of(size));
    if (context->weight.live > context->pool->peak_live_weight)
        context->pool->peak_live_weight = context->weight.live;
}

bool clua_pool_charge(clua_context *context, size_t size, clua_error *error) {
    if (!clua_process_check(error) || !check_limit(context, size, error)) return false;
    make_room(context, size);
    count_live(context, size);
    return true;
}

void clua_pool_refund(clua_context *context, size_t size) {
    context->stats.live_bytes -= size;
    context->weight.live -= weight_of(size);
}

void clua_pool_discard(clua_context *context, size_t size) {
    clua_pool_refund(context, size);
    context->pool->evicted += size;
}

static uint64_t largest_block(const clua_context *context) {
    return context->device.max_allocation / SMALLEST_STEP * SMALLEST_STEP;
}

bool clua_pool_check_size(const clua_context *context, size_t size, clua_error *error) {
    if (!clua_process_check(error) || !check_limit(context, size, error)) return false;
    return size <= largest_block(context) ||
           clua_fail(error,
                     "out of device memory: %zu bytes wanted, and the device's largest buffer is %" PRIu64,
                     size, largest_block(context));
}

/* The driver may have less than we count on, when other contexts or programs share the device. */
static cl_mem create_memory(clua_context *context, size_t size, bool pinned, clua_error *error) {
    cl_mem memory = clua_memory_create(context, size, pinned, error);
    if (memory || !error->out_of_memory || context->pool->weight == 0) return memory;
    clua_pool_trim(context);
    return clua_memory_create(context, size, pinned, error);
}

static entry *create(clua_context *context, size_t size, origin origin, clua_error *error) {
    make_room(context, size);
    entry *made = clua_allocate(sizeof *made, error);
    cl_mem memory = made ? create_memory(context, size, origin == PINNED, error) : NULL;
    if (!memory) {
        free(made);
        return NULL;
    }
    context->weight.fresh += size;
    *made = (entry){.block = {.context = context, .memory = memory, .size = size}, .origin = origin};
    return made;
}

/* The latest to be released is the likeliest to be in a cache still. */
static entry *reuse(clua_context *context, clua_link *bin) {
    clua_link *latest = clua_list_last(bin);
    if (!latest) return NULL;
    entry *held = CLUA_MEMBER_OF(latest, entry, in_bin);
    leave_pool(context, held);
    return held;
}

static bool number_placeholder(clua_recorder *recorder, clua_block *block, clua_error *error) {
    clua_placeholder placeholder = {block->context, block->size, false};
    clua_text_append(&recorder->placeholder_list, &placeholder, sizeof placeholder);
    if (!clua_text_check(&recorder->placeholder_list, error)) return false;
    clua_context_retain(block->context);
    block->recorder = recorder->serial;
    block->placeholder = recorder->placeholder_count++;
    return true;
}

static clua_block *create_placeholder(clua_context *context, size_t size, clua_error *error) {
    entry *made = clua_allocate(sizeof *made, error);
    if (!made) return NULL;
    made->block = (clua_block){.references = 1, .context = context, .size = size, .born = context->clock};
    made->origin = PLACEHOLDER;
    if (number_placeholder(context->recorder, &made->block, error)) return &made->block;
    free(made);
    return NULL;
}

static clua_block *allocate(clua_context *context, size_t wanted, origin origin, clua_error *error) {
    if (!clua_pool_check_size(context, wanted, error)) return NULL;
    size_t size = clua_block_size_for(wanted);
    clua_link *bin = bin_of(context->pool, size);
    if (size > largest_block(context)) size = largest_block(context);
    if (!check_limit(context, size, error)) return NULL;
    if (context->recorder) return create_placeholder(context, size, error);

    entry *held = origin == POOLED ? reuse(context, bin) : NULL;
    if (!held && !(held = create(context, size, origin, error))) return NULL;
    held->bin = bin;
    held->block.references = 1;
    held->block.readers = NULL;
    held->block.reader_checks = 0;
    held->block.owned = false;
    held->block.born = context->clock;
    count_live(context, size);
    return &held->block;
}

clua_block *clua_block_allocate(clua_context *context, size_t size, clua_error *error) {
    return allocate(context, size, POOLED, error);
}

clua_block *clua_block_allocate_pinned(clua_context *context, size_t size, clua_error *error) {
    return allocate(context, size, PINNED, error);
}

static bool ask(cl_mem memory, cl_mem_info name, size_t size, void *value, clua_error *error) {
    return clua_status_check(clGetMemObjectInfo(memory, name, size, value, NULL), "clGetMemObjectInfo",
                             error);
}

static bool check_foreign(const clua_context *context, cl_mem memory, size_t *size, clua_error *error) {
    cl_context owner;
    cl_mem_object_type type;
    void *host;
    if (!clua_process_check(error) || !ask(memory, CL_MEM_CONTEXT, sizeof owner, &owner, error) ||
        !ask(memory, CL_MEM_TYPE, sizeof type, &type, error) ||
        !ask(memory, CL_MEM_HOST_PTR, sizeof host, &host, error) ||
        !ask(memory, CL_MEM_SIZE, sizeof *size, size, error))
        return false;
    if (owner != context->handle) return clua_fail(error, "the cl_mem belongs to another OpenCL context");
    /* A CPU device uses the host's pointer as it is, and kernels move 16 bytes at a time. */
    if ((uintptr_t)host % 16) return clua_fail(error, "the cl_mem's host pointer is not aligned to 16 bytes");
    return type == CL_MEM_OBJECT_BUFFER || clua_fail(error, "the cl_mem is an image, not a buffer");
}

clua_block *clua_block_adopt(clua_context *context, cl_mem memory, clua_error *error) {
    size_t size;
    entry *held = check_foreign(context, memory, &size, error) ? clua_allocate(sizeof *held, error) : NULL;
    if (!held || !clua_status_check(clRetainMemObject(memory), "clRetainMemObject", error)) {
        free(held);
        return NULL;
    }
    held->block = (clua_block){.references = 1, .context = context, .memory = memory, .size = size};
    held->origin = ADOPTED;
    return &held->block;
}

clua_block *clua_block_retain(clua_block *block) {
    block->references++;
    return block;
}

static void enter_pool(clua_context *context, entry *held) {
    clua_list_append(held->bin, &held->in_bin);
    clua_list_append(&context->pool->by_age, &held->by_age);
    context->stats.pooled_bytes += held->block.size;
    context->pool->weight += weight_of(held->block.size);
}

void clua_block_release(clua_block *block) {
    if (!block || --block->references > 0) return;
    entry *held = CLUA_MEMBER_OF(block, entry, block);
    clua_context *context = block->context;
    uint64_t total = context->stats.live_bytes + context->stats.pooled_bytes;
    if (held->origin == POOLED && total <= clua_context_memory_limit(context)) {
        clua_pool_refund(context, block->size);
        enter_pool(context, held);
        return;
    }
    if (held->origin == POOLED || held->origin == PINNED) clua_pool_discard(context, block->size);
    destroy(held);
}
