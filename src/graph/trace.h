/* A trace is the graph under some roots, written out for one plan: each node after its arguments, and equal
 * nodes as one entry. Its key holds all that a plan may depend on, which is everything but the blocks, the
 * constants' values and where in its block the first view begins. */
#ifndef CLUA_GRAPH_TRACE_H
#define CLUA_GRAPH_TRACE_H

#include "base/text.h"
#include "graph/node.h"

/* How often plans have computed a node without keeping it. */
typedef enum { CLUA_ASKED_RARELY, CLUA_ASKED_OFTEN, CLUA_ASKED_IN_A_LOOP } clua_popularity;

typedef struct {
    clua_node *node; /* borrowed */
    int first_link;
    int memory;     /* for a node with a block */
    int64_t offset; /* its layout's, less the anchor if it has one */
    clua_popularity popularity;
    int like; /* the first equal entry: constants stay apart, so that kernels do not follow their values */
    size_t edges; /* from the trace's nodes to this one and its twins, */
    size_t users; /* and from all nodes */
    uint64_t hash;
} clua_entry;

/* A block as elements of one dtype. The anchor is a multiple of CLUA_ANCHOR_GRAIN. */
typedef struct {
    clua_block *block;
    clua_dtype dtype;
    int64_t anchor;
} clua_memory;

enum { CLUA_ANCHOR_GRAIN = 16 };

/* A computed node that is equal to an earlier one. */
typedef struct {
    clua_node *node;
    int entry;
} clua_twin;

/* Starts as {0}, and can be used again, which then allocates nothing. The lists are valid until the graph
 * changes. */
typedef struct {
    clua_entry *entries;
    const int *links, *roots;
    const clua_memory *memories;
    const clua_twin *twins;
    int count, root_count, memory_count, twin_count;
    clua_text key;

    clua_text entry_list, link_list, root_list, memory_list, twin_list;
    int *table; /* entries by hash, each plus one */
    size_t table_size, table_room;
    uint64_t walk;
    bool failed;
} clua_trace;

/* With `asking`, it counts towards each node's popularity. The key begins with `prefix`. */
bool clua_trace_walk(clua_trace *trace, clua_node *const *roots, int count, bool asking, const void *prefix,
                     size_t prefix_size, clua_error *error);

void clua_trace_free(clua_trace *trace);

static inline int clua_trace_argument(const clua_trace *trace, int entry, int k) {
    return trace->links[trace->entries[entry].first_link + k];
}

/* What the entry's offset counts from. */
static inline int64_t clua_entry_anchor(const clua_entry *entry) {
    return entry->node->offset - entry->offset;
}

#endif
