/* A folder of byte strings, each under a digest, that any number of processes may share. Nothing here fails:
 * an entry that is missing, damaged or not the user's own is a miss, and one that cannot be written is not
 * kept. An empty `folder` turns it off. */
#ifndef CLUA_RUNTIME_DISK_CACHE_H
#define CLUA_RUNTIME_DISK_CACHE_H

#include "base/digest.h"
#include "base/text.h"

/* Past either limit, the least recently used entries go. */
enum { CLUA_DISK_CACHE_BYTES = 256 << 20, CLUA_DISK_CACHE_ENTRIES = 4096 };

/* Fills `value`, which must be empty, and which stays so on a miss. */
bool clua_disk_cache_load(const char *folder, const clua_digest *key, clua_text *value);

/* Makes the folder if need be, and says whether entries can be stored there. */
bool clua_disk_cache_prepare(const char *folder);

void clua_disk_cache_store(const char *folder, const clua_digest *key, const void *value, size_t size);

#endif
