/* Where a random permutation of 0 to count - 1 takes an index. It is a Feistel network on the bits of the
 * count, repeated until it lands inside, which it does at the latest on the index itself. It is as good as
 * uniform if the count is large and most indices go unused. It follows draws.cl. */
static inline long random_distinct(ulong seed, ulong stream, ulong index, ulong count) {
    const uint bits = 64 - clz(count - 1), low_bits = bits / 2;
    const uint low_mask = (1UL << low_bits) - 1, high_mask = (1UL << (bits - low_bits)) - 1;
    do {
        uint low = index & low_mask, high = index >> low_bits;
#pragma unroll 1
        for (uint pass = 0; pass < 8; pass += 2) {
            low ^= random_attempt(seed, stream, high, pass).first_low & low_mask;
            high ^= random_attempt(seed, stream, low, pass + 1).first_low & high_mask;
        }
        index = (ulong)high << low_bits | low;
    } while (index >= count);
    return index;
}
