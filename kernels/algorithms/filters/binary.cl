/* Binary morphology on 64 elements at once. The bits are the elements in row-major order, with no gaps
 * between rows, and those after the last are 0. It comes after window.cl. */
typedef ulong Word;

#define EACH_BYTE(byte) ((byte)*0x0101010101010101ul)

/* The product moves a bit of each byte to the top one. */
static inline uint to_bits(ulong bytes) {
    const ulong marks = (bytes | ((bytes & EACH_BYTE(0x7f)) + EACH_BYTE(0x7f))) >> 7 & EACH_BYTE(1);
    return marks * 0x0102040810204080ul >> 56;
}

static inline ulong to_bytes(uchar bits) {
    return ((EACH_BYTE(bits) & 0x8040201008040201ul) + EACH_BYTE(0x7f)) >> 7 & EACH_BYTE(1);
}

/* An item takes 16 elements, which is a GPU's widest load. */
kernel void pack_bits(global ushort *restrict bits, global const uchar *restrict bytes, long size) {
    const long item = get_global_id(0), first = item * 16;
    if (first + 16 <= size) {
        const ulong2 halves = ((global const ulong2 *)bytes)[item];
        bits[item] = to_bits(halves.x) | to_bits(halves.y) << 8;
    } else if (first / 64 * 64 < size) {
        uint rest = 0;
        for (int k = 0; first + k < size; k++) rest |= (bytes[first + k] != 0) << k;
        bits[item] = rest;
    }
}

kernel void unpack_bits(global uchar *restrict bytes, global const ushort *restrict bits, long size) {
    const long item = get_global_id(0), first = item * 16;
    if (first + 16 <= size) {
        ((global ulong2 *)bytes)[item] = (ulong2)(to_bytes(bits[item]), to_bytes(bits[item] >> 8));
        return;
    }
    for (int k = 0; first + k < size; k++) bytes[first + k] = bits[item] >> k & 1;
}

static inline Word first_bits(INDEX count) {
    return count <= 0 ? 0 : count >= 64 ? ~(Word)0 : ((Word)1 << count) - 1;
}

/* The 64 bits from any on. Those beyond the ends have any value. */
static inline Word word_from(global const Word *words, INDEX count, INDEX first) {
    const INDEX at = first >> 6;
    const int shift = first & 63;
    const Word low = words[clamp(at, (INDEX)0, count - 1)], high = words[clamp(at + 1, (INDEX)0, count - 1)];
    return low >> shift | high << 1 << (63 - shift);
}

/* An axis repeats every `period` bits, and a word begins `phase` bits into that. These are its bits that stay
 * within the axis when they move by `distance`. */
static inline Word staying_inside(INDEX phase, INDEX period, INDEX distance) {
    Word inside = 0;
    for (INDEX start = -phase; start < 64; start += period)
        inside |= first_bits(start + period - max(distance, (INDEX)0)) &
                  ~first_bits(start - min(distance, (INDEX)0));
    return inside;
}

/* `neighbours` has each one's distance in bits along every axis. With all bits of `invert` set this is a
 * dilation. `outside` is the border's value in every bit. Only bits of the mask change, if `is_masked`. */
kernel void erode_bits(global Word *restrict output, global const Word *restrict input, long size,
                       Window window, global const INDEX *restrict neighbours, long count, Word invert,
                       Word outside, global const Word *restrict mask, long is_masked) {
    const INDEX word = get_global_id(0), words = pieces_of(size, 64), first = word * 64;
    if (word >= words) return;
    INDEX period[AXES], phase[AXES], stride = window.channels;
    bool at_border[AXES];
    FOR_UNROLLED (k, AXES) {
        const int axis = X - k;
        period[axis] = stride * (INDEX)window.length[axis], phase[axis] = first % period[axis];
        const INDEX before = window.centre[axis] * stride, after = (window.size[axis] - 1) * stride - before;
        at_border[axis] = phase[axis] < before || phase[axis] + 64 + after > period[axis];
        stride = period[axis];
    }
    Word kept = ~(Word)0;
    for (int left = count; left > 0 && kept; left--, neighbours += AXES) {
        INDEX source = first;
        Word inside = ~(Word)0;
        FOR_UNROLLED (axis, AXES) {
            const INDEX distance = neighbours[axis];
            source += distance;
            if (at_border[axis] && distance) inside &= staying_inside(phase[axis], period[axis], distance);
        }
        kept &= ((word_from(input, words, source) & inside) | (outside & ~inside)) ^ invert;
    }
    const Word changed = is_masked ? mask[word] : first_bits(size - first);
    output[word] = ((kept ^ invert) & changed) | (input[word] & ~changed);
}
