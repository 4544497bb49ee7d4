#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK_BYTES = 8192 };

struct clua_arena_chunk {
    struct clua_arena_chunk *older;
    max_align_t bytes[];
};

bool clua_arena_try(clua_arena *arena, void (*work)(void *state), void *state, clua_error *error) {
    jmp_buf escape;
    arena->escape = &escape;
    if (setjmp(escape)) return clua_fail_memory(error, "out of host memory for a plan");
    work(state);
    arena->escape = NULL;
    return true;
}

void *clua_arena_take(clua_arena *arena, size_t size) {
    size = (size / sizeof(max_align_t) + 1) * sizeof(max_align_t);
    if (size > arena->room) {
        size_t room = size > CHUNK_BYTES ? size : CHUNK_BYTES;
        struct clua_arena_chunk *chunk = malloc(sizeof *chunk + room);
        if (!chunk) longjmp(*arena->escape, 1);
        chunk->older = arena->newest;
        arena->newest = chunk;
        arena->room = room;
    }
    arena->room -= size;
    return memset((char *)arena->newest->bytes + arena->room, 0, size);
}

void *clua_arena_copy(clua_arena *arena, const void *bytes, size_t size) {
    void *copy = clua_arena_take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

/* Everything taken is at least a byte longer than was asked. */
void *clua_arena_keep(clua_arena *arena, const clua_text *text) {
    if (text->failed) longjmp(*arena->escape, 1);
    return clua_arena_copy(arena, text->data, text->length);
}

void clua_arena_free(clua_arena *arena) {
    for (struct clua_arena_chunk *chunk; (chunk = arena->newest); free(chunk)) arena->newest = chunk->older;
    arena->room = 0;
}
