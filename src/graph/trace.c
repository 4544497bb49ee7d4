/* Equal nodes are found here, and not as they are made: Lua's dead temporaries look alive, so a table of all
 * nodes would hand out what the last turn of a loop left behind, and plans would follow the collector. */
#include "graph/trace.h"

#include <stdlib.h>
#include <string.h>

enum {
    ASKS_OFTEN = 3,     /* twice is common, and cheaper to repeat than to store */
    ASKS_IN_A_LOOP = 6, /* more than the components of a force */
    LEAST_TABLE = 32,
};

static bool append(clua_trace *trace, clua_text *list, const void *item, size_t size) {
    clua_text_append(list, item, size);
    trace->failed |= list->failed;
    return !list->failed;
}

static size_t detail_size(const clua_node *node) {
    if (!node->detail) return 0;
    switch (node->kind) {
    case CLUA_NODE_WINDOW: return sizeof(clua_window);
    case CLUA_NODE_JOIN: return sizeof(clua_seam);
    case CLUA_NODE_REDUCE:
    case CLUA_NODE_SCAN: return sizeof(clua_folding);
    case CLUA_NODE_PRODUCT: return sizeof(clua_product);
    case CLUA_NODE_KERNEL: return sizeof(clua_skeleton);
    default: return sizeof(clua_layout);
    }
}

/* Finding equal entries */

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

static uint64_t hash_of(const clua_trace *trace, const clua_node *node, const int *arguments) {
    uint64_t scalar;
    memcpy(&scalar, node->scalar, sizeof scalar);
    uint64_t hash = mix(node->kind | node->op << 8, scalar ^ (uintptr_t)node->block);
    hash = mix(hash, (uint64_t)node->offset + ((uint64_t)node->size << 20));
    for (int k = 0; k < node->arity; k++) hash = mix(hash, (uint64_t)trace->entries[arguments[k]].like);
    return hash;
}

static bool same_snippet(const clua_snippet *a, const clua_snippet *b) {
    return a == b || (a && b && memcmp(&a->digest, &b->digest, sizeof a->digest) == 0);
}

static bool is_equal(const clua_trace *trace, int entry, const clua_node *node, const int *arguments) {
    const clua_node *other = trace->entries[entry].node;
    if (other->kind != node->kind || other->dtype != node->dtype || other->op != node->op ||
        other->size != node->size || other->offset != node->offset || other->block != node->block ||
        other->arity != node->arity || !same_snippet(other->snippet, node->snippet) ||
        memcmp(other->scalar, node->scalar, sizeof node->scalar) || !other->detail != !node->detail)
        return false;
    for (int k = 0; k < node->arity; k++)
        if (trace->entries[clua_trace_argument(trace, entry, k)].like != trace->entries[arguments[k]].like)
            return false;
    return !node->detail || memcmp(other->detail, node->detail, detail_size(node)) == 0;
}

/* Keeps the table at most half full. */
static void grow_table(clua_trace *trace) {
    size_t size = trace->table_size ? 16 * trace->table_size : LEAST_TABLE;
    int *table = size > trace->table_room ? realloc(trace->table, size * sizeof *table) : trace->table;
    if (!table) {
        trace->failed = true;
        return;
    }
    if (size > trace->table_room) trace->table_room = size;
    trace->table = memset(table, 0, size * sizeof *table);
    trace->table_size = size;
    for (int k = 0; k < trace->count; k++) {
        if (trace->entries[k].like != k) continue;
        size_t place = trace->entries[k].hash & (size - 1);
        while (table[place]) place = (place + 1) & (size - 1);
        table[place] = k + 1;
    }
}

/* The place in the table of an equal entry, or the empty one where it would be. */
static int *find(const clua_trace *trace, uint64_t hash, const clua_node *node, const int *arguments) {
    for (size_t place = hash;; place++) {
        int *found = &trace->table[place & (trace->table_size - 1)];
        if (!*found ||
            (trace->entries[*found - 1].hash == hash && is_equal(trace, *found - 1, node, arguments)))
            return found;
    }
}

/* Adding entries */

static int64_t round_down(int64_t offset) {
    return offset & -(int64_t)CLUA_ANCHOR_GRAIN;
}

static void place_in_memory(clua_trace *trace, clua_entry *entry) {
    const clua_node *node = entry->node;
    clua_memory memory = {node->block, node->dtype, round_down(node->offset)};
    int k = trace->memory_count - 1;
    while (k >= 0 && (trace->memories[k].block != node->block || trace->memories[k].dtype != node->dtype))
        k--;
    if (k < 0) {
        if (!append(trace, &trace->memory_list, &memory, sizeof memory)) return;
        trace->memories = (const clua_memory *)(void *)trace->memory_list.data;
        k = trace->memory_count++;
    } else {
        memory = trace->memories[k];
    }
    entry->memory = k;
    entry->offset -= memory.anchor;
}

static clua_popularity popularity_of(const clua_node *node) {
    return node->asks >= ASKS_IN_A_LOOP ? CLUA_ASKED_IN_A_LOOP
           : node->asks >= ASKS_OFTEN   ? CLUA_ASKED_OFTEN
                                        : CLUA_ASKED_RARELY;
}

/* What the key holds of every entry. Its arguments' numbers, its detail and its snippet follow. */
typedef struct {
    uint8_t kind, dtype, op, popularity_and_detail;
    int32_t memory_or_arity;
    int64_t size, offset;
} key_head;

static void add_to_key(clua_trace *trace, const clua_entry *entry, const int *arguments) {
    const clua_node *node = entry->node;
    const key_head head = {node->kind,
                           node->dtype,
                           node->op,
                           (uint8_t)(entry->popularity << 1 | (node->detail != NULL)),
                           node->block ? entry->memory : node->arity,
                           node->size,
                           entry->offset};
    char *place = clua_text_extend(&trace->key, sizeof head + (size_t)node->arity * sizeof *arguments);
    if (!place) return;
    memcpy(place, &head, sizeof head);
    for (int k = 0; k < node->arity; k++)
        memcpy(place + sizeof head + k * sizeof *arguments, &arguments[k], sizeof *arguments);
    if (node->detail) clua_text_append(&trace->key, node->detail, detail_size(node));
    if (node->snippet) clua_text_append(&trace->key, &node->snippet->digest, sizeof node->snippet->digest);
}

static int add_entry(clua_trace *trace, clua_node *node, const int *arguments, uint64_t hash, int like) {
    clua_entry *entry = clua_text_extend(&trace->entry_list, sizeof *entry);
    int *links = clua_text_extend(&trace->link_list, (size_t)node->arity * sizeof *links);
    if ((trace->failed |= !entry || !links)) return 0;
    trace->entries = (clua_entry *)(void *)trace->entry_list.data;
    trace->links = (const int *)(void *)trace->link_list.data;
    *entry = (clua_entry){.node = node,
                          .first_link = (int)(links - trace->links),
                          .offset = node->offset,
                          .popularity = popularity_of(node),
                          .like = like,
                          .users = node->users,
                          .hash = hash};
    for (int k = 0; k < node->arity; k++) links[k] = arguments[k];
    if (node->block) place_in_memory(trace, entry);
    if (node->kind == CLUA_NODE_POSITION) entry->offset -= round_down(node->offset);
    add_to_key(trace, entry, arguments);
    return trace->count++;
}

static int add_twin(clua_trace *trace, clua_node *node, int entry) {
    trace->entries[entry].users += node->users;
    if (clua_node_is_computed(node))
        trace->twin_count += append(trace, &trace->twin_list, &(clua_twin){node, entry}, sizeof(clua_twin));
    return entry;
}

static int visit(clua_trace *trace, clua_node *node, bool asking);

static int entry_of(clua_trace *trace, clua_node *node, bool asking) {
    return node->seen == trace->walk || trace->failed ? node->slot : visit(trace, node, asking);
}

/* The recursion is as deep as a graph is tall, which schedule/cut.c bounds. */
static int visit(clua_trace *trace, clua_node *node, bool asking) {
    clua_node_shorten(node);
    int arguments[CLUA_MAX_ARGUMENTS];
    for (int k = 0; k < node->arity; k++) arguments[k] = entry_of(trace, node->arguments[k], asking);
    if (2 * (size_t)trace->count >= trace->table_size) grow_table(trace);
    if (trace->failed) return 0;

    for (int k = 0; k < node->arity; k++) trace->entries[arguments[k]].edges++;
    if (asking && clua_node_is_computed(node) && node->asks < ASKS_IN_A_LOOP) node->asks++;
    uint64_t hash = hash_of(trace, node, arguments);
    int *found = find(trace, hash, node, arguments);
    node->seen = trace->walk;
    if (*found && node->kind != CLUA_NODE_CONSTANT) return node->slot = add_twin(trace, node, *found - 1);
    if (!*found) *found = trace->count + 1;
    return node->slot = add_entry(trace, node, arguments, hash, *found - 1);
}

bool clua_trace_walk(clua_trace *trace, clua_node *const *roots, int count, bool asking, const void *prefix,
                     size_t prefix_size, clua_error *error) {
    clua_text *lists[] = {&trace->key,       &trace->entry_list,  &trace->link_list,
                          &trace->root_list, &trace->memory_list, &trace->twin_list};
    for (size_t k = 0; k < CLUA_COUNT(lists); k++) clua_text_clear(lists[k]);
    trace->count = trace->memory_count = trace->twin_count = 0;
    trace->table_size = 0;
    trace->failed = false;
    trace->walk = ++roots[0]->context->walks;

    clua_text_append(&trace->key, prefix, prefix_size);
    clua_text_append(&trace->key, &count, sizeof count);
    for (int k = 0; k < count && !trace->failed; k++)
        append(trace, &trace->root_list, &(int){entry_of(trace, roots[k], asking)}, sizeof(int));
    if (!trace->failed) clua_text_append(&trace->key, trace->root_list.data, trace->root_list.length);
    trace->roots = (const int *)(void *)trace->root_list.data;
    trace->root_count = count;
    trace->twins = (const clua_twin *)(void *)trace->twin_list.data;
    return !(trace->failed || trace->key.failed) || clua_fail_memory(error, "out of host memory for a plan");
}

void clua_trace_free(clua_trace *trace) {
    clua_text *lists[] = {&trace->key,       &trace->entry_list,  &trace->link_list,
                          &trace->root_list, &trace->memory_list, &trace->twin_list};
    for (size_t k = 0; k < CLUA_COUNT(lists); k++) clua_text_free(lists[k]);
    free(trace->table);
    *trace = (clua_trace){0};
}
