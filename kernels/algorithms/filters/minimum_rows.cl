/* The minimum along the last axis, for few channels. The extended rows lie end to end, and a group takes TILE
 * places of them into local memory. There each step makes minima of four times as many. It comes after
 * keys.cl, with 2 axes. Holes: TILE, a multiple of GROUP that exceeds the window's reach; GROUP, its size. */
enum { SHARE = TILE / (GROUP / TEAM) };

static inline Key least_of_four(local const Key *keys, int second, int third, int fourth) {
    const Key near = LESSER(keys[0], keys[second]), far = LESSER(keys[third], keys[fourth]);
    return LESSER(near, far);
}

static inline void widen(local Key *restrict to, local const Key *restrict from, int count, int step) {
    for (int k = GROUP > 1 ? get_local_id(0) : 0; k < count; k += GROUP)
        to[k] = least_of_four(from + k, step, 2 * step, 3 * step);
}

/* Goes through a team's share of the first `end` places of the tile, a row at a time. */
#define FOR_PIECES(end)                                                                               \
    for (INDEX at = share, number = (first + at) / pitch, place = first + at - number * pitch, count; \
         (count = min(min(share + SHARE, (INDEX)(end)) - at, pitch - place)) > 0;                     \
         at += count, number++, place = 0)

kernel void minimum_along_rows(global Bits *restrict output, global const Bits *restrict input, long start,
                               Window window, Order order, Bits outside) {
    local Key tiles[2][TILE];
    const Source source = {input + start, row_of(&window), order, outside};
    const int size = window.size[X], channels = window.channels, reach = (size - 1) * channels;
    const INDEX pitch = source.row.length + reach, first = (INDEX)get_group_id(0) * (TILE - reach);
    const INDEX share = get_local_id(0) / TEAM * SHARE;
    const int filled = min(count_rows(&window) * pitch - first, (INDEX)TILE);
    FOR_PIECES (filled) stage(tiles[0] + at, source, number, place - window.centre[X] * channels, count);
    barrier(CLK_LOCAL_MEM_FENCE);

    int side = 0, span = 1;
    for (; 4 * span < size; span *= 4, side = !side) {
        widen(tiles[!side], tiles[side], filled - (4 * span - 1) * channels, span * channels);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    const int last = (size - span) * channels, step = span * channels;
    FOR_PIECES (filled - reach) {
        global Bits *to = output + number * source.row.length + place;
        const int inside = min(count, source.row.length - place);
        for (int k = TEAM > 1 ? get_local_id(0) % TEAM : 0; k < inside; k += TEAM)
            to[k] = bits_of(least_of_four(tiles[side] + at + k, min(step, last), min(2 * step, last), last),
                            order);
    }
}
