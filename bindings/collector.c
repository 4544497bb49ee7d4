#include "collector.h"

#include "exec/unpin.h"
#include "runtime/pool.h"

/* A step is a young collection in generational mode, and a small part of a cycle in incremental mode. */
enum { STEP_INTERVAL = 64 << 20, LEAST_INTERVAL = 1 << 20 };

/* A full collection takes time in proportion to Lua's heap, so the garbage that calls for one grows with the
 * heap too, and more so on a device that makes garbage faster. */
enum { LEAST_FLOOR = 256 << 20, CPU_FLOOR_PER_HEAP_BYTE = 16, GPU_FLOOR_PER_HEAP_BYTE = 256 };

/* On a CPU the first touch of this much new memory takes about as long as a full collection. */
enum { LEAST_FRESH = 8 << 20, FRESH_PER_HEAP_BYTE = 8 };

/* An array's storage and nodes are outside Lua's heap too. Counting them has dead temporaries freed while the
 * processor's cache still holds them. */
enum { OBJECTS_PER_REPORT = 32, KILOBYTES_PER_REPORT = 24 };

static uint64_t heap_bytes(lua_State *L) {
    return (uint64_t)lua_gc(L, LUA_GCCOUNT) * 1024;
}

static uint64_t floor_for(lua_State *L, const clua_device *device) {
    uint64_t floor = heap_bytes(L) * (device->is_cpu ? CPU_FLOOR_PER_HEAP_BYTE : GPU_FLOOR_PER_HEAP_BYTE);
    if (floor > device->memory / 4) floor = device->memory / 4;
    return floor > LEAST_FLOOR ? floor : LEAST_FLOOR;
}

static bool has_touched_much(lua_State *L, const clua_context *context) {
    uint64_t fresh = context->weight.fresh;
    return context->device.is_cpu && fresh >= LEAST_FRESH && fresh >= heap_bytes(L) * FRESH_PER_HEAP_BYTE;
}

/* A full collection also comes once the memory in use has doubled, or has gone half of the way to the limit.
 */
static void collect(lua_State *L, clua_context *context) {
    clua_weight *weight = &context->weight;
    weight->added = 0;
    lua_gc(L, LUA_GCSTEP, 0);
    if (weight->survivors > weight->live) weight->survivors = weight->live;
    uint64_t limit = clua_context_memory_limit(context), used = context->stats.live_bytes;
    bool is_short = used > limit / 2 && weight->live > weight->survivors / 2 + limit / 2;
    bool has_grown =
        is_short || (weight->live > 2 * weight->survivors && weight->live > floor_for(L, &context->device));
    if (!has_grown && !has_touched_much(L, context)) return;
    lua_gc(L, LUA_GCCOLLECT);
    weight->fresh = 0;
    if (!has_grown) return;
    clua_unpin(context, context->stats.live_bytes > limit / 2);
    weight->survivors = weight->live;
}

/* Inside a finalizer, and where the script has stopped the collector, the work waits. */
void clua_pace_collector(lua_State *L, clua_context *context) {
    if (++context->weight.objects % OBJECTS_PER_REPORT == 0 && lua_gc(L, LUA_GCISRUNNING) > 0)
        lua_gc(L, LUA_GCSTEP, KILOBYTES_PER_REPORT);
    uint64_t added = context->weight.added;
    bool is_due = added >= STEP_INTERVAL ||
                  (added >= LEAST_INTERVAL && added >= clua_context_memory_limit(context) / 8);
    if ((is_due || has_touched_much(L, context)) && lua_gc(L, LUA_GCISRUNNING) > 0) collect(L, context);
}

void clua_thin_out_readers(lua_State *L, const clua_storage *storage, size_t written) {
    size_t large = storage->context->device.is_cpu ? 1 << 19 : 1 << 23;
    if (written >= large && storage->block && storage->block->readers && lua_gc(L, LUA_GCISRUNNING) > 0)
        lua_gc(L, LUA_GCSTEP, 0);
}
