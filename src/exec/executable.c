#include "exec/executable.h"

#include <stdlib.h>
#include <string.h>

/* The stages between a trace and its kernels. */
typedef struct {
    clua_arena arena;
    const clua_trace *trace;
    clua_drafts *drafts;
    clua_device_profile profile;
    const clua_plan *plan;
    const clua_kernel_text **texts, **spare;
    clua_executable *result;
} translation;

static void translate(void *state) {
    translation *self = state;
    self->plan = clua_plan_make(&self->arena, self->trace, &self->profile);
    self->texts = CLUA_NEW(&self->arena, const clua_kernel_text *, self->plan->step_count);
    self->spare = CLUA_NEW(&self->arena, const clua_kernel_text *, self->plan->step_count);
    int count = 0;
    for (const clua_step *step = self->plan->steps; step; step = step->next)
        self->texts[count++] =
            clua_kernel_write(&self->arena, self->drafts, self->plan, step, &self->profile);
}

/* The fold, or the function that is run for its effect, or else the skeleton. */
static const char *label_of(const clua_step *step) {
    const clua_output *first = step->body->outputs;
    if (step->fold_count) return step->folds[0].snippet->name;
    return first->index || step->right ? step->skeleton.kernel
                                       : clua_value_resolve(first->value)->snippet->name;
}

static clua_prepared prepare(clua_arena *arena, const clua_kernel_text *text) {
    const clua_step *step = text->step;
    const char *label = label_of(step);
    clua_parameters own = text->parameters;
    own.numbers = clua_arena_copy(arena, own.numbers, own.numbers_size);
    own.patches = clua_arena_copy(arena, own.patches, (size_t)own.patch_count * sizeof *own.patches);
    own.buffers = clua_arena_copy(arena, own.buffers, (size_t)own.buffer_count * sizeof *own.buffers);
    own.written = clua_arena_copy(arena, own.written, (size_t)own.buffer_count * sizeof *own.written);
    return (clua_prepared){own, step->skeleton, step->clears_extra,
                           clua_arena_copy(arena, label, strlen(label)), clua_step_traffic(step)};
}

static void note_lives(clua_executable *result, const clua_kernel_text *text, int launch) {
    const clua_step *step = text->step;
    for (int k = 0; k < text->parameters.buffer_count; k++)
        result->buffers[text->parameters.buffers[k]].last_use = launch;
    for (const clua_body *body = step->body; body; body = body == step->body ? step->after : NULL)
        for (const clua_output *output = body->outputs; output; output = output->next)
            if (output->index) result->buffers[output->buffer].last_write = launch;
}

static void keep_essentials(void *state) {
    const translation *self = state;
    const clua_plan *plan = self->plan;
    clua_executable *result = self->result;
    clua_arena *arena = &result->arena;
    result->stored = clua_arena_copy(arena, plan->stored, (size_t)self->trace->count * sizeof *plan->stored);
    result->buffers = CLUA_NEW(arena, clua_lifetime, result->buffer_count = plan->buffer_count);
    for (int k = 0; k < plan->buffer_count; k++) {
        const clua_buffer *buffer = &plan->buffers[k];
        result->buffers[k] =
            (clua_lifetime){buffer->bytes, buffer->entry, buffer->root, CLUA_NONE, CLUA_NONE};
        result->has_intermediates |= buffer->entry != CLUA_NONE && buffer->root == CLUA_NONE;
    }
    result->launches = CLUA_NEW(arena, clua_prepared, plan->step_count);
    result->kernels = CLUA_NEW(arena, clua_built *, plan->step_count);
    for (int k = 0; k < plan->step_count; k++) {
        result->launches[k] = prepare(arena, self->texts[k]);
        note_lives(result, self->texts[k], k);
    }
    result->launch_count = plan->step_count;
}

clua_executable *clua_executable_create(clua_context *context, const clua_trace *trace, clua_drafts *drafts,
                                        clua_error *error) {
    translation self = {.trace = trace, .drafts = drafts, .profile = clua_context_profile(context)};
    clua_executable *result = self.result = clua_allocate(sizeof *result, error);
    if (result) result->references = 1;
    bool ok =
        result && clua_arena_try(&self.arena, translate, &self, error) &&
        clua_arena_try(&result->arena, keep_essentials, &self, error) &&
        clua_kernels_obtain(context, self.texts, result->launch_count, self.spare, result->kernels, error);
    for (int k = 0; ok && k < result->launch_count; k++)
        ok = clua_context_admit(context, result->kernels[k]->needs,
                                (size_t)result->launches[k].skeleton.group_size, error);
    clua_arena_free(&self.arena);
    if (!ok && result) clua_executable_release(result);
    return ok ? result : NULL;
}

void clua_executable_release(void *executable) {
    clua_executable *self = executable;
    if (--self->references) return;
    for (int k = 0; k < self->launch_count; k++) clua_built_release(self->kernels[k]);
    clua_arena_free(&self->arena);
    free(self);
}

/* A map that only prepares a small operand would bury the kernel that was asked about. */
static void list_source(const translation *self, clua_text *text) {
    int shown = 0;
    for (int k = 0; k < self->plan->step_count; k++) {
        const clua_step *step = self->texts[k]->step;
        if (step->kind != CLUA_STEP_MAP || step->reason != CLUA_APART_BROADCAST) {
            self->spare[shown++] = self->texts[k];
            continue;
        }
        clua_text_add(text, "/* An operand is prepared first: ");
        clua_step_describe(step, text);
        clua_text_add(text, ". */\n");
    }
    if (shown) clua_program_list(text, self->spare, shown, &self->profile);
}

bool clua_executable_describe(clua_context *context, const clua_trace *trace, clua_drafts *drafts,
                              bool as_source, clua_text *text, clua_error *error) {
    translation self = {.trace = trace, .drafts = drafts, .profile = clua_context_profile(context)};
    bool ok = clua_arena_try(&self.arena, translate, &self, error);
    if (ok && as_source) list_source(&self, text);
    for (const clua_step *step = ok && !as_source ? self.plan->steps : NULL; step; step = step->next) {
        clua_step_describe(step, text);
        clua_text_add(text, "\n");
    }
    clua_arena_free(&self.arena);
    return ok && clua_text_check(text, error);
}
