/* clua's interface for host programs, in C or C++.
 *
 * The clua_ functions never raise. Like lua_pcall, each returns LUA_OK, or an error status with a message
 * pushed on the stack. They need four free stack slots, and a state in which luaopen_clua has run.
 *
 * A `dtype` is a name such as "float32". A `shape` has `ndim` lengths, and elements lie in row-major order.
 */
#ifndef CLUA_H
#define CLUA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#include <lua.h>

#define CLUA_API __attribute__((visibility("default")))

/* What cl_command_queue and cl_mem point to. A host that has no use for them needs no OpenCL header. */
struct _cl_command_queue;
struct _cl_mem;

typedef struct clua_arrayinfo {
    const char *dtype; /* static */
    int ndim;
    int64_t shape[8];
    size_t nbytes;
} clua_arrayinfo;

/* For `luaL_requiref(L, "clua", luaopen_clua, 0)`. It needs Lua's basic library, and no other. */
CLUA_API int luaopen_clua(lua_State *L);

/* The same for the module "clua.window". It opens clua if need be. */
CLUA_API int luaopen_clua_window(lua_State *L);

/* Pushes a new array in the current context, with a copy of the elements. */
CLUA_API int clua_pusharray(lua_State *L, const void *elements, const char *dtype, int ndim,
                            const int64_t *shape);

/* Describes the array at `index`, without evaluating it. */
CLUA_API int clua_getinfo(lua_State *L, int index, clua_arrayinfo *info);

/* Waits for the array at `index`, and writes its elements as `dtype`. They must take exactly `nbytes`. */
CLUA_API int clua_readarray(lua_State *L, int index, const char *dtype, void *elements, size_t nbytes);

/* Makes the current context one that works on the host's in-order queue, which it retains. */
CLUA_API int clua_usequeue(lua_State *L, struct _cl_command_queue *queue);

/* Pushes an array over the start of the host's buffer, which it retains. The buffer belongs to the OpenCL
 * context of the current queue. Nothing is copied: each side sees what the other writes. */
CLUA_API int clua_pushmem(lua_State *L, struct _cl_mem *memory, const char *dtype, int ndim,
                          const int64_t *shape);

/* Shares the memory of the contiguous array at `index`, whose elements start `offset` bytes in. Commands put
 * on `queue` (which may be NULL, if it is known) see its values. Both handles are borrowed: once the array
 * and its views are gone the memory is reused, even if the host has retained it. */
CLUA_API int clua_getmem(lua_State *L, int index, struct _cl_mem **memory, size_t *offset,
                         struct _cl_command_queue **queue);

/* Pushes an array for the start of an OpenGL buffer, which must outlive it. If the OpenCL context of the
 * current queue shares with GL (cl_khr_gl_sharing) the array lies in the buffer; otherwise the next two
 * functions copy. The buffer is still GL's. All three need its GL context to be current. */
CLUA_API int clua_pushglbuffer(lua_State *L, unsigned buffer, const char *dtype, int ndim,
                               const int64_t *shape);

/* Waits for GL, and gives the array at `index` its buffer's content. GL must leave the buffer alone until
 * it is released. */
CLUA_API int clua_acquiregl(lua_State *L, int index);

/* Waits for the device, and gives the buffer back to GL with the array's values. Until it is acquired again
 * the array's values are unspecified, and what is written to it is lost. */
CLUA_API int clua_releasegl(lua_State *L, int index);

/* Caps the device memory that clua allocates for this state; 0 lifts the cap. Scripts cannot raise it, nor
 * get round it by making a second context. */
CLUA_API int clua_capmemory(lua_State *L, size_t nbytes);

#ifdef __cplusplus
}
#endif

#endif
