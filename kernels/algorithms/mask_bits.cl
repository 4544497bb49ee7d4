/* What the kernels that work on a mask share: its elements as bits, and how tasks are dealt out. A mask has
 * fewer than 2^31 elements.
 * Hole: CPU_SHAPES. */

/* Of `count` tasks, an item takes a stretch on a CPU. On a GPU, neighbours take neighbouring ones. */
#if CPU_SHAPES
#define SHARE_START(count, item) ((uint)((ulong)(count) * (item) / get_global_size(0)))
#define FOR_SHARE(task, count)                                                                             \
    for (uint task = SHARE_START(count, get_global_id(0)), end = SHARE_START(count, get_global_id(0) + 1); \
         task < end; task++)
#else
#define FOR_SHARE(task, count) \
    for (uint task = get_global_id(0), end = (count); task < end; task += get_global_size(0))
#endif

/* The place of the lowest bit that is set. */
int lowest_bit(uint bits) {
    return 31 - clz(bits & -bits);
}

/* A bit for each of four bytes that is not zero. The product moves those bits side by side. */
uint pack_bytes(uint bytes) {
    const uint marks = (bytes | ((bytes & 0x7f7f7f7f) + 0x7f7f7f7f)) >> 7 & 0x01010101;
    return marks * 0x10204080 >> 28;
}

/* A bit for each of the 32 elements from `first` on that has the truth value `wanted`. */
uint pack_word(global const uchar *mask, uint size, uint first, bool wanted) {
    uint bits = 0;
    if (first + 32 > size) {
        for (uint k = first; k < size; k++) bits |= (uint)((mask[k] != 0) == wanted) << (k - first);
        return bits;
    }
    for (int k = 0; k < 2; k++) {
        const uint4 bytes = ((global const uint4 *)(mask + first))[k];
        const uint low = pack_bytes(bytes.x) | pack_bytes(bytes.y) << 4;
        bits |= (low | pack_bytes(bytes.z) << 8 | pack_bytes(bytes.w) << 12) << 16 * k;
    }
    return wanted ? bits : ~bits;
}
