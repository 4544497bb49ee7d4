#include "schedule/planner.h"

#include "base/integers.h"

#include <string.h>

int clua_planner_add_buffer(clua_planner *self, clua_buffer buffer) {
    clua_plan *plan = self->plan;
    if (plan->buffer_count == self->buffer_room) {
        self->buffer_room = 2 * self->buffer_room + 8;
        clua_buffer *buffers = CLUA_NEW(self->arena, clua_buffer, self->buffer_room);
        if (plan->buffer_count) memcpy(buffers, plan->buffers, (size_t)plan->buffer_count * sizeof buffer);
        plan->buffers = buffers;
    }
    plan->buffers[plan->buffer_count] = buffer;
    return plan->buffer_count++;
}

void clua_planner_add_step(clua_planner *self, const clua_step *step) {
    clua_step *added = *self->last_step = clua_arena_copy(self->arena, step, sizeof *step);
    added->next = NULL;
    self->last_step = &added->next;
    self->plan->step_count++;
}

size_t clua_item_bytes(const clua_step *step) {
    size_t bytes = 0, alignment = 1;
    for (int k = 0; k < step->fold_count; k++) {
        size_t size = step->folds[k].snippet->item_size, own = size & -size;
        bytes = (size_t)clua_round_up((int64_t)bytes, (int64_t)own) + size;
        if (own > alignment) alignment = own;
    }
    return (size_t)clua_round_up((int64_t)bytes, (int64_t)alignment);
}
