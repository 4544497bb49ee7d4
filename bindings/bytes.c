#include "bytes.h"

#include "runtime/memory.h"
#include "runtime/transfer.h"

#include <stdlib.h>

/* Below this size, a second copy costs less than a second command. */
enum { LEAST_MAPPED = 1 << 20 };

typedef struct {
    lua_Alloc allocate;
    void *state;
} allocator;

static void *allocate_on_huge_pages(void *state, void *old, size_t old_size, size_t size) {
    const allocator *inner = state;
    void *memory = inner->allocate(inner->state, old, old_size, size);
    if (memory && !old) clua_memory_prefer_huge_pages(memory, size);
    return memory;
}

static int push_string(lua_State *L) {
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

/* Pushes the string or an error, and says which. Page faults are most of the cost of a large string, and the
 * only moment to ask for huge pages is inside the allocator. */
static bool try_push_string(lua_State *L, const void *bytes, size_t size) {
    allocator inner;
    inner.allocate = lua_getallocf(L, &inner.state);
    lua_pushcfunction(L, push_string);
    lua_pushlightuserdata(L, (void *)bytes);
    lua_pushinteger(L, (lua_Integer)size);
    lua_setallocf(L, allocate_on_huge_pages, &inner);
    int status = lua_pcall(L, 2, 1, 0);
    lua_setallocf(L, inner.allocate, inner.state);
    return status == LUA_OK;
}

typedef struct {
    clua_block *block;
    size_t offset, size;
    clua_order order;
    bool pushed; /* the string, and not Lua's error */
} download;

static bool push_mapped(lua_State *L, download *job, clua_error *error) {
    const void *bytes;
    if (!clua_block_map(job->block, job->offset, job->size, job->order, &bytes, error)) return false;
    job->pushed = try_push_string(L, bytes, job->size);
    if (clua_block_unmap(job->block, bytes, error)) return true;
    lua_pop(L, 1);
    return false;
}

static bool push_copied(lua_State *L, download *job, clua_error *error) {
    void *bytes = malloc(job->size + 1);
    if (!bytes) return clua_fail_memory(error, "out of host memory: %zu bytes wanted", job->size);
    clua_memory_prefer_huge_pages(bytes, job->size);
    bool fetched = clua_block_fetch(job->block, job->offset, job->size, bytes, job->order, error);
    if (fetched) job->pushed = try_push_string(L, bytes, job->size);
    free(bytes);
    return fetched;
}

/* The block is held, since a finalizer could overwrite its array and so release it. */
static bool push(lua_State *L, download *job, clua_error *error) {
    bool mapped = job->size >= LEAST_MAPPED && clua_context_tuned_for_cpu(job->block->context);
    clua_block_retain(job->block);
    bool done = mapped ? push_mapped(L, job, error) : push_copied(L, job, error);
    clua_block_release(job->block);
    if (done && !job->pushed) lua_error(L);
    return done;
}

void clua_push_bytes(lua_State *L, clua_block *block, size_t offset, size_t size, clua_order order) {
    download job = {block, offset, size, order, false};
    clua_error error = {0};
    while (!push(L, &job, &error)) clua_recover(L, &error);
}
