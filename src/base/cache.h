/* A hash map from byte strings to owned values that forgets the least recently used beyond a capacity. */
#ifndef CLUA_BASE_CACHE_H
#define CLUA_BASE_CACHE_H

#include "base/error.h"

typedef struct clua_cache clua_cache;

clua_cache *clua_cache_create(size_t capacity, void (*release)(void *value), clua_error *error);

/* Releases every value. NULL is ignored. */
void clua_cache_destroy(clua_cache *cache);

/* The value, borrowed until the next insertion, or NULL. Allocates nothing. */
void *clua_cache_find(clua_cache *cache, const void *key, size_t key_size);

/* Copies the key, which must be new, and takes the value; on failure it releases the value. */
bool clua_cache_insert(clua_cache *cache, const void *key, size_t key_size, void *value, clua_error *error);

#endif
