/* Work that the host does on device memory, in the default queue's order. A CPU device's memory is the
 * host's, so nothing is copied there. */
#ifndef CLUA_RUNTIME_MAPPED_H
#define CLUA_RUNTIME_MAPPED_H

#include "runtime/pool.h"

enum { CLUA_MAX_MAPPED = 8 };

typedef enum {
    CLUA_MAP_READ,
    CLUA_MAP_UPDATE,
    CLUA_MAP_OVERWRITE, /* what the whole block held is of no use */
} clua_map_access;

typedef struct {
    const char *name; /* static, for the profile */
    bool (*run)(const void *details, void *const *memory, clua_error *error);
    const void *details; /* plain data, which a recorder copies */
    size_t size;
    int count;
    clua_block *blocks[CLUA_MAX_MAPPED]; /* of one context; one may be listed twice */
    clua_map_access access[CLUA_MAX_MAPPED];
} clua_host_work;

/* Waits for the blocks, and calls `run` with the address of each. It is a task, so cl.compile records it. */
bool clua_host_perform(const clua_host_work *work, clua_error *error);

#endif
