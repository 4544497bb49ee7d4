/* What is written down while a function is recorded: its tasks, and the placeholders that they use. */
#ifndef CLUA_RUNTIME_RECORDER_H
#define CLUA_RUNTIME_RECORDER_H

#include "base/text.h"
#include "runtime/context.h"

struct clua_block;

/* What a placeholder stands for. */
typedef struct {
    clua_context *context; /* retained */
    size_t size;
    bool is_written;
} clua_placeholder;

/* A task whose details and placeholders the recorder owns. */
typedef struct {
    bool (*run)(const void *details, struct clua_block *const *blocks, clua_error *error);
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

static inline clua_listed_task *clua_recorder_tasks(const clua_recorder *recorder) {
    return (clua_listed_task *)(void *)recorder->task_list.data;
}

static inline clua_placeholder *clua_recorder_placeholders(const clua_recorder *recorder) {
    return (clua_placeholder *)(void *)recorder->placeholder_list.data;
}

#endif
