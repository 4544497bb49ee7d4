/* Device work that can be done now or written down for later. While a context has a recorder, the blocks that
 * it allocates are placeholders with no memory, and tasks on them are listed instead of run. */
#ifndef CLUA_RUNTIME_TASK_H
#define CLUA_RUNTIME_TASK_H

#include "base/text.h"
#include "runtime/pool.h"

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

/* What a placeholder stands for. */
typedef struct {
    clua_context *context; /* retained */
    size_t size;
    bool is_written;
} clua_placeholder;

/* A task whose details and placeholders the recorder owns. */
typedef struct {
    bool (*run)(const void *details, clua_block *const *blocks, clua_error *error);
    void (*drop)(const void *details);
    void *details;
    int *placeholders;
    bool *written;
    int count;
    bool is_essential;
} clua_listed_task;

typedef struct clua_recorder {
    uint64_t serial; /* no other in the process has it, and it is never 0 */
    clua_text task_list, placeholder_list;
    int task_count, placeholder_count;
} clua_recorder;

clua_recorder clua_recorder_begin(void);
void clua_recorder_free(clua_recorder *recorder);

/* For the pool: numbers a block that has no memory. */
bool clua_recorder_adopt(clua_recorder *recorder, clua_block *block, clua_error *error);

/* Refuses a placeholder, for what needs its values or its memory now. */
bool clua_block_check_real(const clua_block *block, clua_error *error);

static inline clua_listed_task *clua_recorder_tasks(const clua_recorder *recorder) {
    return (clua_listed_task *)(void *)recorder->task_list.data;
}

static inline clua_placeholder *clua_recorder_placeholders(const clua_recorder *recorder) {
    return (clua_placeholder *)(void *)recorder->placeholder_list.data;
}

#endif
