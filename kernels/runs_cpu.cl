/* Runs on a CPU: plain loops that the compiler vectorises. A run may cross the ends of rows. */

#define FOR_RUN(k, count) for (int k = 0; k < (count); k++)

/* The math library is called on whole vectors, in tails too: its scalar forms differ in the last bit. */
#define FOR_VECTORS(k, count) for (int k = 0; k < (count); k += 8)
#define PAD_VECTORS(values, count) \
    if ((count) % 8)               \
        FOR_UNROLLED (k, 7) values[(count) + k] = 0.5f

/* Some libraries spoil the small angles in a vector that also holds a huge one, so the two go apart. */
#define PERIODIC(Type, function, x)                                                            \
    select(function(select((Type)0, x, fabs(x) < 0x1p22f)),                                    \
           all(fabs(x) < 0x1p22f) ? x : function(select(x, (Type)0x1p24f, fabs(x) < 0x1p22f)), \
           !(fabs(x) < 0x1p22f))

#if defined(__has_builtin)
#if __has_builtin(__builtin_nontemporal_store)
#define STREAM(value, to) __builtin_nontemporal_store(value, to)
#endif
#endif
#ifndef STREAM
#define STREAM(value, to) (*(to) = (value))
#endif

/* A large result goes around the cache, which saves reading each line before it is overwritten. */
#define WRITE_WORDS(Word, pack, to, count, streaming)                                           \
    if ((streaming) && (count) == RUN_WIDTH && (size_t)(to) % sizeof(Word) == 0) {              \
        FOR_RUN (w, sizeof pack / sizeof(Word)) STREAM(pack.words[w], (global Word *)(to) + w); \
    } else                                                                                      \
        FOR_RUN (k, count) (to)[k] = pack.at[k]

/* How many of the `count` elements from `position` on lie in its row. */
RUN_INLINE int within_row(const FlatAxis *axes, FlatIndex position, int count) {
    if (AXIS_COUNT == 1) return count;
    const FlatAxis row = axes[AXIS_COUNT - 1];
    return min((FlatIndex)count, (quotient_of(position, row) + 1) * row.length - position);
}

#define FOR_ROWS(done, piece, place, axes, strides, position, count)                   \
    for (FlatIndex done = 0, piece, place;                                             \
         done < (count) && (piece = within_row(axes, (position) + done, (count)-done), \
                           place = place_of(axes, strides, (position) + done), true);  \
         done += piece)

#define READ_ROWS(pack, from, axes, strides, step, position, count) \
    FOR_ROWS (done, piece, place, axes, strides, position, count)   \
        FOR_RUN (k, piece) (pack.at + done)[k] = (from + place)[(long)k * (step)]

#define WRITE_ROWS(pack, to, axes, strides, step, position, count) \
    FOR_ROWS (done, piece, place, axes, strides, position, count)  \
        FOR_RUN (k, piece) (to + place)[(long)k * (step)] = (pack.at + done)[k]
