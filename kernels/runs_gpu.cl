/* Runs on a GPU: unrolled into registers, moved by wide loads and stores, and never across a row's end. */

#define FOR_RUN(k, count)       \
    FOR_UNROLLED (k, RUN_WIDTH) \
        if (k < (count))

#define READ_WORDS(Word, pack, from, count, streaming)                                                 \
    if ((count) == RUN_WIDTH) {                                                                        \
        FOR_UNROLLED (w, sizeof pack / sizeof(Word)) pack.words[w] = ((global const Word *)(from))[w]; \
    } else                                                                                             \
        pack.at[0] = *(from)

#define WRITE_WORDS(Word, pack, to, count, streaming)                                          \
    if ((count) == RUN_WIDTH) {                                                                \
        FOR_UNROLLED (w, sizeof pack / sizeof(Word)) ((global Word *)(to))[w] = pack.words[w]; \
    } else                                                                                     \
        *(to) = pack.at[0]

#define READ_ROWS(pack, from, axes, strides, step, position, count) \
    FOR_RUN (k, count) pack.at[k] = from[place_of(axes, strides, position) + k * (step)]

#define WRITE_ROWS(pack, to, axes, strides, step, position, count) \
    FOR_RUN (k, count) to[place_of(axes, strides, position) + k * (step)] = pack.at[k]

/* Shows the compiler that a run's indices share their high bits, so that it can share what depends on those.
 */
#define ALIGNED_INDEX(first, k, count) ((count) == RUN_WIDTH ? ((first) & -RUN_WIDTH) | (k) : (first))

#define PERIODIC(Type, function, x) function(x)
