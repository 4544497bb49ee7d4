/* What the sorting kernels share: how elements are ordered, and the parameters that every kernel takes.
 * Elements move as their bits, so a NaN's payload and a zero's sign survive.
 *
 * Holes:
 *   Key            the unsigned type of an element's size
 *   Place          an unsigned type that holds a row's length
 *   INFINITE       the bits of infinity, or 0 for integers
 *   WITH_PLACES    1 if the result is where each element came from, 0 if it is the elements
 */

/* One pass of a least-significant-digit radix sort over every row. src/ops/sort.c has its twin. */
typedef struct {
    ulong start; /* of the first row in `keys` */
    ulong rows, length;
    ulong chunks, chunk_length; /* how each row is shared out */
    ulong flip;                 /* the bits to invert: the sign of an integer, and all for descending order */
    uint number, passes, digit_bits;
} Pass;

/* The last pass writes `to_places` as longs that count from 1. */
#define SORT_PARAMETERS                                                                                 \
    global const Key *restrict keys, global const Place *restrict places, global Key *restrict to_keys, \
        global Place *restrict to_places, global uint *counts, const Pass pass

/* A number that grows with the element. Both zeros get the same, and every NaN the largest. */
Key order_of(Key key, Pass pass) {
    const Key sign = (Key)1 << (8 * sizeof(Key) - 1);
    if (INFINITE) {
        Key size = key & ~sign;
        key = size > INFINITE ? ~(Key)0 : key & sign ? sign - size : sign + size;
    }
    return key ^ (Key)pass.flip;
}

/* The elements of `row`, from `begin` up to `end`. */
typedef struct {
    ulong row, number;
    Place begin, end;
} Chunk;

Chunk chunk_at(ulong index, Pass pass) {
    ulong row = index / pass.chunks, number = index - row * pass.chunks;
    ulong begin = number * pass.chunk_length;
    Chunk chunk = {row, number, begin, min(begin + pass.chunk_length, pass.length)};
    return chunk;
}

/* Where an element stood in its row before the first pass. */
Place origin_of(global const Place *places, ulong row_start, Place at, Pass pass) {
    return WITH_PLACES && pass.number > 0 ? places[row_start + at] : at;
}

void put(global Key *to_keys, global Place *to_places, ulong at, Key key, Place origin, Pass pass) {
    if (WITH_PLACES && pass.number + 1 == pass.passes) {
        ((global long *)to_places)[at] = (long)origin + 1;
        return;
    }
    to_keys[at] = key;
    if (WITH_PLACES) to_places[at] = origin;
}
