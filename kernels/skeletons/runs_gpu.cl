/* Runs on a GPU: unrolled into registers, and moved by wide loads and stores. */
/* clang-format off */
#define FOR_RUN(k, count) FOR_UNROLLED (k, RUN_WIDTH) if (k < (count))
#define FOR_WORDS(Word, pack, count) if ((count) == RUN_WIDTH) FOR_UNROLLED (w, sizeof pack / sizeof(Word))
#define READ_WORDS(Word, pack, from, count) \
    FOR_WORDS(Word, pack, count) pack.words[w] = ((global const Word *)(from))[w]; else pack.at[0] = *(from)
#define WRITE_WORDS(Word, pack, to, count) \
    FOR_WORDS(Word, pack, count) ((global Word *)(to))[w] = pack.words[w]; else *(to) = pack.at[0]
#define ALIGNED_INDEX(first, k, count) ((count) == RUN_WIDTH ? ((first) & -RUN_WIDTH) | (k) : (first))
#define PERIODIC(Type, function, x) function(x)
