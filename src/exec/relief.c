#include "exec/relief.h"

#include "exec/evaluate.h"

enum {
    TOLERATED_BYTES = 64 << 20, /* in all, unless memory is short */
    MANY_BLOCKS = 8,            /* more than a step of a loop needs */
};

/* The blocks that only readers keep alive. */
typedef struct {
    uint64_t bytes, largest;
} pinned;

static void add_pinned(clua_node *node, uint64_t walk, pinned *total) {
    if (node->seen == walk) return;
    node->seen = walk;
    for (int k = 0; k < node->arity; k++) add_pinned(node->arguments[k], walk, total);
    clua_block *block = node->block;
    if (!block || block->owned || block->seen == walk) return;
    block->seen = walk;
    total->bytes += block->size;
    if (block->size > total->largest) total->largest = block->size;
}

static clua_storage *storage_at(clua_link *link) {
    return CLUA_MEMBER_OF(link, clua_storage, waiting);
}

static uint64_t pinned_by_all(clua_context *context) {
    pinned total = {0};
    uint64_t walk = ++context->walks;
    for (clua_link *link = clua_list_first(&context->pending); link;
         link = clua_list_next(&context->pending, link))
        add_pinned(storage_at(link)->pending, walk, &total);
    return total.bytes;
}

static bool is_worth_computing(const clua_storage *storage, bool short_of_memory) {
    pinned own = {0};
    add_pinned(storage->pending, ++storage->context->walks, &own);
    bool is_idle = short_of_memory || storage->is_old || own.bytes > MANY_BLOCKS * own.largest;
    return is_idle && own.bytes >= 2 * clua_block_size_for(storage->size);
}

void clua_relieve(clua_context *context, bool short_of_memory) {
    if (!short_of_memory && pinned_by_all(context) <= TOLERATED_BYTES) return;
    for (clua_link *link = clua_list_first(&context->pending), *next = NULL; link; link = next) {
        next = clua_list_next(&context->pending, link);
        clua_storage *storage = storage_at(link);
        clua_error ignored;
        if (is_worth_computing(storage, short_of_memory))
            clua_array_evaluate(&(clua_array){.storage = storage}, &ignored);
        storage->is_old = true;
    }
}
