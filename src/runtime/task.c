#include "runtime/task.h"

#include "base/serial.h"
#include "runtime/context_lifetime.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_TASKS = 1 << 20 };

static bool is_current(const clua_block *block) {
    const clua_recorder *recorder = block->context->recorder;
    return recorder && block->recorder == recorder->serial;
}

bool clua_block_check_real(const clua_block *block, clua_error *error) {
    if (block->memory) return true;
    if (is_current(block))
        return clua_fail(error, "this needs an array's values, which are not known while cl.compile records");
    return clua_fail(error,
                     "this array was left behind when cl.compile recorded a function, and has no values: "
                     "return it from the function, or assign it to an array that was made outside");
}

static bool list_task(clua_recorder *recorder, const clua_task *task, clua_error *error) {
    if (recorder->task_count == MOST_TASKS)
        return clua_fail(error, "cl.compile records at most %d launches: compile one turn of the loop",
                         MOST_TASKS);
    size_t count = (size_t)task->count,
           numbers_at = (task->size + sizeof(int) - 1) / sizeof(int) * sizeof(int);
    char *memory = clua_allocate(numbers_at + count * (sizeof(int) + sizeof(bool)) + 1, error);
    if (!memory) return false;
    clua_listed_task listed = {task->run,
                               task->drop,
                               memcpy(memory, task->details, task->size),
                               (int *)(void *)(memory + numbers_at),
                               (bool *)(memory + numbers_at + count * sizeof(int)),
                               task->count,
                               task->is_essential};
    clua_text_append(&recorder->task_list, &listed, sizeof listed);
    if (!clua_text_check(&recorder->task_list, error)) {
        free(memory);
        return false;
    }
    for (int k = 0; k < task->count; k++) {
        listed.placeholders[k] = task->blocks[k]->placeholder;
        listed.written[k] = task->written ? task->written[k] : k == 0;
        clua_recorder_placeholders(recorder)[listed.placeholders[k]].is_written |= listed.written[k];
    }
    if (task->hold) task->hold(listed.details);
    recorder->task_count++;
    return true;
}

bool clua_task_perform(clua_context *context, const clua_task *task, clua_error *error) {
    for (int k = 0; k < task->count; k++) {
        if (is_current(task->blocks[k])) continue;
        if (!clua_block_check_real(task->blocks[k], error)) return false;
        if (context->recorder) return clua_fail(error, "cl.compile cannot record work on this memory");
    }
    return context->recorder ? list_task(context->recorder, task, error)
                             : task->run(task->details, task->blocks, error);
}

clua_recorder clua_recorder_begin(void) {
    return (clua_recorder){.serial = clua_serial()};
}

void clua_recorder_free(clua_recorder *recorder) {
    for (int k = 0; k < recorder->task_count; k++) {
        const clua_listed_task *task = &clua_recorder_tasks(recorder)[k];
        if (task->drop) task->drop(task->details);
        free(task->details);
    }
    for (int k = 0; k < recorder->placeholder_count; k++)
        clua_context_release(clua_recorder_placeholders(recorder)[k].context);
    clua_text_free(&recorder->task_list);
    clua_text_free(&recorder->placeholder_list);
    recorder->task_count = recorder->placeholder_count = 0;
}
