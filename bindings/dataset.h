/* The codecs' datasets, to and from Lua values. */
#ifndef CLUA_DATASET_H
#define CLUA_DATASET_H

#include "function.h"
#include "io/dataset.h"
#include "runtime/context.h"

/* Where a file's numbers go. */
typedef struct {
    const char *path;      /* for errors */
    clua_context *context; /* or NULL for Lua numbers, and nested lists of them */
    clua_dtype dtype;      /* or CLUA_DTYPES for their own */
    const char *only;      /* the one member that `dtype` is for, or NULL for all */
} clua_destination;

/* As clua_recover, with the file's name in the message. */
void clua_recover_file(lua_State *L, const char *path, clua_error *error);

/* Pushes an array, a string or nested lists of them, or a table of such values, without the header. What is
 * uploaded is freed on the host. */
void clua_push_dataset(lua_State *L, clua_dataset *data, clua_destination to);

/* Pops a clua.io.Dataset, which lua/clua/io/dataset.lua has made, into an empty dataset that has an owner. */
void clua_take_dataset(lua_State *L, const char *path, clua_dataset *data);

#endif
