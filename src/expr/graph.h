/* Walks over whole graphs. */
#ifndef CLUA_EXPR_GRAPH_H
#define CLUA_EXPR_GRAPH_H

#include "expr/node.h"

enum { CLUA_MAX_NODES = 1024, CLUA_MAX_LINKS = 2048 };

/* Distinct nodes, borrowed, each after its arguments. A node's `slot` is its place until the next walk. */
typedef struct {
    clua_node *nodes[CLUA_MAX_NODES];
    int count;
    uint64_t walk;
} clua_graph;

void clua_graph_begin(clua_graph *graph, clua_context *context);

/* Adds the nodes under `root` that are not there yet. False if they do not fit. */
bool clua_graph_add(clua_graph *graph, clua_node *root);

typedef struct {
    clua_bulk bulk;   /* exact, unlike a node's own */
    int links;        /* from nodes to their arguments */
    int blocks;       /* that it reads, */
    uint64_t largest; /* and the size of the largest */
} clua_census;

clua_census clua_graph_measure(const clua_graph *graph);

/* Whether strides can give every input the new shape, which has as many elements as the root's. */
bool clua_graph_can_reshape(clua_node *root, const clua_shape *shape);

/* If so, a new graph for the same values in that shape. Its nodes keep their originals' `asks`, less the one
 * that led to this call. */
clua_node *clua_graph_reshape(clua_node *root, const clua_shape *shape, clua_error *error);

#endif
