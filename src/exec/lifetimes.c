/* A recording knows every output, so it knows which work is dead, and when each block can serve again. */
#include "exec/evaluate.h"
#include "exec/recording.h"

#include <limits.h>
#include <stdlib.h>

enum { UNUSED = -1, KEPT = INT_MAX, MOST_SEARCHED = 256 };

static bool is_needed(const clua_listed_task *task, const int *last_uses) {
    bool needed = task->is_essential;
    for (int k = 0; k < task->count; k++)
        needed |= task->written[k] && last_uses[task->placeholders[k]] != UNUSED;
    return needed;
}

/* Leaves a dead task with nothing to run. */
static void find_last_uses(const clua_recording *self, int *last_uses) {
    for (int k = 0; k < self->recorder.placeholder_count; k++) last_uses[k] = UNUSED;
    for (int k = 0; k < self->port_count; k++) {
        const clua_port *port = &clua_recording_ports(self)[k];
        last_uses[port->first] = last_uses[port->last] = KEPT;
    }
    for (int moment = self->recorder.task_count - 1; moment >= 0; moment--) {
        clua_listed_task *task = &clua_recorder_tasks(&self->recorder)[moment];
        if (!is_needed(task, last_uses)) task->run = NULL;
        for (int k = 0; task->run && k < task->count; k++)
            if (last_uses[task->placeholders[k]] == UNUSED) last_uses[task->placeholders[k]] = moment;
    }
}

/* The homes that nothing lives in, the latest to be left last. */
typedef struct {
    int *homes, count;
} vacancies;

static int find_home(const clua_recording *self, vacancies *vacant, int placeholder) {
    const clua_placeholder *all = clua_recorder_placeholders(&self->recorder), *wanted = &all[placeholder];
    for (int k = vacant->count - 1; k >= 0 && k >= vacant->count - MOST_SEARCHED; k--) {
        int home = vacant->homes[k];
        if (all[home].size != wanted->size || all[home].context != wanted->context) continue;
        vacant->homes[k] = vacant->homes[--vacant->count];
        return home;
    }
    return placeholder;
}

static void assign_homes(clua_recording *self, int *last_uses, vacancies *vacant) {
    int *homes = self->homes;
    for (int k = 0; k < self->recorder.placeholder_count; k++) homes[k] = UNUSED;
    for (int k = 0; k < self->port_count; k++) {
        const clua_port *port = &clua_recording_ports(self)[k];
        if (port->kind != CLUA_PORT_RESULT) homes[port->first] = port->first;
    }
    for (int moment = 0; moment < self->recorder.task_count; moment++) {
        const clua_listed_task *task = &clua_recorder_tasks(&self->recorder)[moment];
        const int *first = task->placeholders, *end = task->run ? first + task->count : first;
        for (const int *used = first; used < end; used++)
            if (homes[*used] == UNUSED) homes[*used] = find_home(self, vacant, *used);
        for (const int *used = first; used < end; used++)
            if (last_uses[*used] == moment)
                vacant->homes[vacant->count++] = homes[*used], last_uses[*used] = UNUSED;
    }
    for (int k = 0; k < self->recorder.placeholder_count; k++)
        if (last_uses[k] == KEPT && homes[k] == UNUSED) homes[k] = k;
}

static bool plan_memory(clua_recording *self, clua_error *error) {
    size_t count = (size_t)self->recorder.placeholder_count + 1;
    if (!self->homes) self->homes = clua_allocate(count * sizeof *self->homes, error);
    if (!self->blocks) self->blocks = (clua_block **)clua_allocate(count * sizeof(clua_block *), error);
    int *scratch = self->homes && self->blocks ? clua_allocate(2 * count * sizeof *scratch, error) : NULL;
    if (!scratch) return false;
    find_last_uses(self, scratch);
    assign_homes(self, scratch, &(vacancies){scratch + count, 0});
    free(scratch);
    return true;
}

bool clua_recording_finish(clua_recording *self, const clua_array *const *results, int count,
                           clua_error *error) {
    self->is_finished = clua_array_evaluate_all(results, (size_t)count, error) &&
                        clua_recording_give(self, results, count, error) && plan_memory(self, error);
    return self->is_finished;
}
