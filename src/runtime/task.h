/* Device work that can be done now or written down for later. While a context has a recorder, the blocks that
 * it allocates are placeholders with no memory, and tasks on them are listed instead of run. */
#ifndef CLUA_RUNTIME_TASK_H
#define CLUA_RUNTIME_TASK_H

#include "runtime/pool.h"
#include "runtime/recorder.h"

enum { CLUA_MAX_TASK_BLOCKS = 512 };

typedef struct {
    bool (*run)(const void *details, clua_block *const *blocks, clua_error *error);
    const void *details; /* plain data, which a recorder copies */
    size_t size;
    clua_block *const *blocks;
    const bool *written; /* for each block. With NULL only the first is. */
    int count;
    bool is_essential;                 /* it does more than write those blocks */
    void (*hold)(const void *details); /* NULL, or what keeps the details valid for a recorder, */
    void (*drop)(const void *details); /* and what undoes that */
} clua_task;

/* Runs the task, or lists it. */
bool clua_task_perform(clua_context *context, const clua_task *task, clua_error *error);

clua_recorder clua_recorder_begin(void);
void clua_recorder_free(clua_recorder *recorder);

/* Refuses a placeholder, for what needs its values or its memory now. */
bool clua_block_check_real(const clua_block *block, clua_error *error);

#endif
