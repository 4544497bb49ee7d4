/* Putting a built program's binary in the disk cache. A driver that compiles to make one is not asked while a
 * result is awaited: the program waits until its context is destroyed, or the thread that built it ends or
 * calls `exit`. Nothing here fails: a binary that cannot be had is not kept. */
#ifndef CLUA_RUNTIME_BINARY_H
#define CLUA_RUNTIME_BINARY_H

#include "base/digest.h"
#include "runtime/context.h"

/* Now or later. The caller may release the program at once. */
void clua_binary_save(const clua_context *context, const clua_digest *key, cl_program program);

/* Saves the program that waits under this key, from any context, so that a look-up finds it. */
void clua_binary_flush_key(const clua_context *context, const clua_digest *key);

/* Saves all of the context's programs that wait. */
void clua_binary_flush_context(const clua_context *context);

/* From now on the programs that wait are released unsaved, for a process that was told to stop. */
void clua_binary_abandon(void);

#endif
