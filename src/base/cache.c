#include "base/cache.h"

#include "base/list.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    clua_link in_bucket, by_age;
    void *value;
    uint64_t hash;
    size_t key_size;
    unsigned char key[];
} entry;

struct clua_cache {
    size_t count, capacity;
    void (*release)(void *value);
    clua_link by_age; /* the least recently used comes first */
    size_t mask;
    clua_link buckets[];
};

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

/* Takes a word at a time, since every launch hashes the structure of its expression. */
static uint64_t hash_of(const unsigned char *key, size_t size) {
    uint64_t hash = size, word;
    for (; size >= sizeof word; key += sizeof word, size -= sizeof word) {
        memcpy(&word, key, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--) word = word << 8 | *key++;
    return mix(hash, word);
}

clua_cache *clua_cache_create(size_t capacity, void (*release)(void *value), clua_error *error) {
    size_t buckets = 1;
    while (buckets < capacity) buckets *= 2;
    clua_cache *cache = clua_allocate(sizeof *cache + buckets * sizeof(clua_link), error);
    if (cache) *cache = (clua_cache){.capacity = capacity, .release = release, .mask = buckets - 1};
    return cache;
}

static void forget_oldest(clua_cache *cache) {
    entry *oldest = CLUA_MEMBER_OF(clua_list_first(&cache->by_age), entry, by_age);
    clua_list_remove(&oldest->in_bucket);
    clua_list_remove(&oldest->by_age);
    cache->count--;
    cache->release(oldest->value);
    free(oldest);
}

void clua_cache_destroy(clua_cache *cache) {
    while (cache && cache->count > 0) forget_oldest(cache);
    free(cache);
}

void *clua_cache_find(clua_cache *cache, const void *key, size_t key_size) {
    uint64_t hash = hash_of(key, key_size);
    const clua_link *bucket = &cache->buckets[hash & cache->mask];
    for (clua_link *link = clua_list_first(bucket); link; link = clua_list_next(bucket, link)) {
        entry *found = CLUA_MEMBER_OF(link, entry, in_bucket);
        if (found->hash != hash || found->key_size != key_size || memcmp(found->key, key, key_size)) continue;
        clua_list_remove(&found->by_age);
        clua_list_append(&cache->by_age, &found->by_age);
        return found->value;
    }
    return NULL;
}

bool clua_cache_insert(clua_cache *cache, const void *key, size_t key_size, void *value, clua_error *error) {
    entry *added = clua_allocate(sizeof *added + key_size, error);
    if (!added) {
        cache->release(value);
        return false;
    }
    if (cache->count > 0 && cache->count >= cache->capacity) forget_oldest(cache);
    *added = (entry){.value = value, .hash = hash_of(key, key_size), .key_size = key_size};
    memcpy(added->key, key, key_size);
    clua_list_append(&cache->buckets[added->hash & cache->mask], &added->in_bucket);
    clua_list_append(&cache->by_age, &added->by_age);
    cache->count++;
    return true;
}
