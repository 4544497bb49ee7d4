/* Runs on a CPU: plain loops that the compiler vectorises. A large result streams around the cache. */
#define FOR_RUN(k, count) for (int k = 0; k < (count); k++)

#ifdef __clang__
#define STREAM(value, to) __builtin_nontemporal_store(value, to)
#else
#define STREAM(value, to) (*(to) = (value))
#endif

#define WRITE_WORDS(Word, pack, to, count, streams)                                             \
    if ((streams) && (count) == RUN_WIDTH && (size_t)(to) % sizeof(Word) == 0) {                \
        FOR_RUN (w, sizeof pack / sizeof(Word)) STREAM(pack.words[w], (global Word *)(to) + w); \
    } else                                                                                      \
        FOR_RUN (k, count) (to)[k] = pack.at[k]
