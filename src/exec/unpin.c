#include "exec/unpin.h"

#include "exec/evaluate.h"

enum {
    TOLERATED_BYTES = 64 << 20, /* in all, unless memory is short */
    MANY_ARRAYS = 8,            /* more than a step of a loop has under way */
};

/* The bytes of the blocks that only readers keep alive, and that this walk has not counted yet. */
static uint64_t pinned_by(clua_node *node, uint64_t walk) {
    if (node->seen == walk) return 0;
    node->seen = walk;
    uint64_t bytes = 0;
    for (int k = 0; k < node->arity; k++) bytes += pinned_by(node->arguments[k], walk);
    clua_block *block = node->block;
    if (!block || block->owned || block->seen == walk) return bytes;
    block->seen = walk;
    return bytes + block->size;
}

static clua_storage *storage_at(clua_link *link) {
    return CLUA_MEMBER_OF(link, clua_storage, waiting);
}

static uint64_t pinned_by_all(clua_context *context) {
    uint64_t bytes = 0, walk = ++context->walks;
    for (clua_link *link = clua_list_first(&context->pending); link;
         link = clua_list_next(&context->pending, link))
        bytes += pinned_by(storage_at(link)->pending, walk);
    return bytes;
}

/* Whether it keeps far more memory alive than it would fill. */
static bool is_wasteful(const clua_storage *storage) {
    return pinned_by(storage->pending, ++storage->context->walks) >= 2 * clua_block_size_for(storage->size);
}

/* The newest few are spared, since computing them would change a loop's plans. */
void clua_unpin(clua_context *context, bool short_of_memory) {
    if (context->recorder || (!short_of_memory && pinned_by_all(context) <= TOLERATED_BYTES)) return;
    clua_link *list = &context->pending;
    size_t left = 0;
    for (clua_link *link = clua_list_first(list); link; link = clua_list_next(list, link))
        left += is_wasteful(storage_at(link));
    for (clua_link *link = clua_list_first(list), *next = NULL; link; link = next) {
        next = clua_list_next(list, link);
        clua_storage *storage = storage_at(link);
        bool was_old = storage->is_old;
        storage->is_old = true;
        if (!is_wasteful(storage)) continue;
        bool is_idle = left > MANY_ARRAYS || short_of_memory || was_old;
        left -= left > 0;
        clua_error ignored;
        if (is_idle) clua_array_evaluate(&(clua_array){.storage = storage}, &ignored);
    }
}
