/* Memory for many small things that end together. When the host has none left, the arena jumps out of the
 * work that `clua_arena_try` began, so that work must own nothing else. */
#ifndef CLUA_BASE_ARENA_H
#define CLUA_BASE_ARENA_H

#include "base/text.h"

#include <setjmp.h>

/* Starts as {0}. */
typedef struct {
    struct clua_arena_chunk *newest;
    size_t room; /* in that chunk */
    jmp_buf *escape;
} clua_arena;

/* Calls `work(state)`, during which the arena may be used. False if memory ran out. */
bool clua_arena_try(clua_arena *arena, void (*work)(void *state), void *state, clua_error *error);

/* Zeroed, and aligned for any type. */
void *clua_arena_take(clua_arena *arena, size_t size);
void *clua_arena_copy(clua_arena *arena, const void *bytes, size_t size);

/* A copy of what the text holds, with a NUL after it. It jumps out if the text has failed. */
void *clua_arena_keep(clua_arena *arena, const clua_text *text);

#define CLUA_NEW(arena, type, count) ((type *)clua_arena_take(arena, (size_t)(count) * sizeof(type)))

/* Leaves it empty and usable. */
void clua_arena_free(clua_arena *arena);

#endif
