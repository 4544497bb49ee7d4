#include "exec/unpin.h"

#include "exec/evaluate.h"

enum {
    TOLERATED_BYTES = 64 << 20, /* in all, unless memory is short */
    MANY_BLOCKS = 8,            /* more than a step of a loop needs, */
    MANY_ARRAYS = 8,            /* or has under way */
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

/* Whether it keeps far more memory alive than it would fill. */
static bool is_wasteful(const clua_storage *storage, pinned *own) {
    *own = (pinned){0};
    add_pinned(storage->pending, ++storage->context->walks, own);
    return own->bytes >= 2 * clua_block_size_for(storage->size);
}

/* The newest few are spared, since computing them would change a loop's plans. */
void clua_unpin(clua_context *context, bool short_of_memory) {
    if (context->recorder || (!short_of_memory && pinned_by_all(context) <= TOLERATED_BYTES)) return;
    clua_link *list = &context->pending;
    pinned own;
    size_t left = 0;
    for (clua_link *link = clua_list_first(list); link; link = clua_list_next(list, link))
        left += is_wasteful(storage_at(link), &own);
    for (clua_link *link = clua_list_first(list), *next = NULL; link; link = next) {
        next = clua_list_next(list, link);
        clua_storage *storage = storage_at(link);
        bool was_old = storage->is_old;
        storage->is_old = true;
        if (!is_wasteful(storage, &own)) continue;
        bool is_idle =
            left > MANY_ARRAYS || short_of_memory || was_old || own.bytes > MANY_BLOCKS * own.largest;
        left -= left > 0;
        clua_error ignored;
        if (is_idle) clua_array_evaluate(&(clua_array){.storage = storage}, &ignored);
    }
}
