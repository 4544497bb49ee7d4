/* Lua 5.4 makes a string only by copying, and for a large download that copy and its page faults cost more
 * than the transfer. So the bytes go into a block from Lua's allocator, at the place where a string keeps
 * them, and that block is handed to Lua when it asks for the string's memory: it then copies the bytes onto
 * themselves. If it asks for another size than expected, it gets other memory and makes an ordinary copy.
 * On PoCL with a Xeon, `tobytes` of 1 GiB takes 0.21 s this way, and 0.95 s and 1 GiB more with the copy. */
#include "bytes.h"

#include "runtime/memory.h"
#include "runtime/transfer.h"
#include "state.h"

/* A string is a header, its bytes and a NUL. Below the least size, the copy costs little. */
enum { HEADER = 2 * sizeof(void *) + 8, LEAST_HANDED_OVER = 1 << 20 };

typedef struct {
    lua_Alloc allocate;
    void *state;
    char *memory; /* NULL once Lua has it */
    size_t size;
} offer;

static void *allocate_or_hand_over(void *state, void *old, size_t old_size, size_t size) {
    offer *self = state;
    void *memory = self->memory;
    if (!memory || old || old_size != LUA_TSTRING || size != self->size)
        return self->allocate(self->state, old, old_size, size);
    self->memory = NULL;
    return memory;
}

static int push_string(lua_State *L) {
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

/* Pushes the string or an error, and returns Lua's status. */
static int try_push_string(lua_State *L, offer *filled, size_t length) {
    lua_pushcfunction(L, push_string);
    lua_pushlightuserdata(L, filled->memory + HEADER);
    lua_pushinteger(L, (lua_Integer)length);
    if (length >= LEAST_HANDED_OVER) lua_setallocf(L, allocate_or_hand_over, filled);
    int status = lua_pcall(L, 2, 1, 0);
    lua_setallocf(L, filled->allocate, filled->state);
    return status;
}

static bool push(lua_State *L, clua_block *block, size_t offset, size_t size, clua_order order,
                 clua_error *error) {
    offer string = {.size = HEADER + size + 1};
    string.allocate = lua_getallocf(L, &string.state);
    string.memory = string.allocate(string.state, NULL, LUA_TSTRING, string.size);
    if (!string.memory) return clua_fail_memory(error, "not enough memory for a string of %zu bytes", size);
    clua_memory_prefer_huge_pages(string.memory, string.size);
    bool fetched = clua_block_fetch(block, offset, size, string.memory + HEADER, order, error);
    int status = fetched ? try_push_string(L, &string, size) : LUA_OK;
    if (string.memory) string.allocate(string.state, string.memory, string.size, 0);
    if (status != LUA_OK) lua_error(L);
    return fetched;
}

void clua_push_bytes(lua_State *L, clua_block *block, size_t offset, size_t size, clua_order order) {
    clua_error error = {0};
    while (!push(L, block, offset, size, order, &error)) clua_recover(L, &error);
}
