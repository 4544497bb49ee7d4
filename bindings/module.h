/* Opening the module: each file of bindings/ adds its part, then lua/clua/init.lua adds the rest. */
#ifndef CLUA_MODULE_H
#define CLUA_MODULE_H

#include <lua.h>

/* While a part opens, these stack slots hold the table that users get, and the one that only lua/clua/ sees,
 * as `require "clua.core"`. */
enum { CLUA_PUBLIC = 1, CLUA_PRIVATE = 2 };

/* How the chunk names of the embedded Lua files begin. */
#define CLUA_CHUNK_PREFIX "=[clua] "

/* The registry's field for the `require` of lua/clua/, by which clua.mpi reaches its Lua half. That half is
 * private, so only a module of the same version may find it. */
#define CLUA_REQUIRE_FIELD "clua " CLUA_VERSION " require"

/* In order of opening. */
#define CLUA_PARTS(X)     \
    X(function)           \
    X(text)               \
    X(terminal)           \
    X(figures)            \
    X(window)             \
    X(host)               \
    X(loader)             \
    X(state)              \
    X(device)             \
    X(context)            \
    X(array)              \
    X(arrays)             \
    X(elements)           \
    X(elementwise)        \
    X(complex)            \
    X(complex_arithmetic) \
    X(index)              \
    X(tracing)            \
    X(signature)          \
    X(recording)          \
    X(iteration)          \
    X(view)               \
    X(snippet)            \
    X(algorithm)          \
    X(matmul)             \
    X(lapack)             \
    X(signal)             \
    X(value)              \
    X(declaration)        \
    X(program)            \
    X(kernel)             \
    X(order)              \
    X(queue)              \
    X(event)              \
    X(files)              \
    X(buffer)             \
    X(image)              \
    X(sampler)

#define X(part) void clua_open_##part(lua_State *L);
CLUA_PARTS(X)
#undef X

#endif
