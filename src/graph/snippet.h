/* OpenCL C that generated kernels call: a function, or a fold. lua/clua/core.lua gives the contract. */
#ifndef CLUA_GRAPH_SNIPPET_H
#define CLUA_GRAPH_SNIPPET_H

#include "base/digest.h"
#include "base/error.h"

enum { CLUA_MAX_ITEM_SIZE = 4096 };

typedef struct clua_snippet {
    size_t references;
    clua_digest digest; /* of everything that shapes a kernel */
    const char *name, *source;
    struct clua_snippet *needs; /* goes before it, if not NULL */
    int cost;
    bool faults;
    size_t item_size; /* 0 unless it is a fold */
    bool commutes, exact;
} clua_snippet;

/* Copies `model` and its strings, and retains what it needs. The caller owns one reference. */
clua_snippet *clua_snippet_create(const clua_snippet *model, clua_error *error);

clua_snippet *clua_snippet_retain(clua_snippet *snippet);

/* NULL is ignored. */
void clua_snippet_release(clua_snippet *snippet);

#endif
