/* A work-item takes up to PIECE tiles side by side, a vector of them at a time. TILE_X is 1. It comes after
 * network.cl.
 * Hole: PIECE, a multiple of LANES. */
enum { REACH = (SPAN_X - 1) * CHANNELS };

#define KEY_AT(k, j, i) LOAD(keys[k][j] + at + i * CHANNELS)
#define PUT(k, j, i, key) STORE(key, results[k][j] + at);

kernel void rank_network(global Bits *restrict output, global const Bits *restrict input, long start,
                         Window window, Bits outside) {
    const Source source = {input + start, row_of(&window), {ORDER}, outside};
    const INDEX depth = window.length[Z], height = window.length[Y], length = source.row.length;
    INDEX number = get_global_id(0);
    const INDEX first = take_digit(&number, pieces_of(length, PIECE)) * PIECE;
    const INDEX y = take_place(&number, height, TILE_Y), z = take_place(&number, depth, TILE_Z);
    const int count = min(length - first, (INDEX)PIECE);

    Key keys[SPAN_Z][SPAN_Y][PIECE + REACH], results[TILE_Z][TILE_Y][PIECE];
    for (int k = 0; k < SPAN_Z; k++) {
        const INDEX plane = nearby_source(&window, Z, z + k - window.centre[Z]);
#pragma unroll 1
        for (int j = 0; j < SPAN_Y; j++) {
            const INDEX row = nearby_source(&window, Y, y + j - window.centre[Y]);
            stage(keys[k][j], source, (plane | row) < 0 ? -1 : (number * depth + plane) * height + row,
                  first - window.centre[X] * CHANNELS, count + REACH);
        }
    }
    for (int at = 0; at < count; at += LANES) {
        NETWORK
    }
#pragma unroll 1
    for (int row = 0; row < TILE_Z * TILE_Y; row++) {
        const int k = row / TILE_Y, j = row % TILE_Y;
        global Bits *to = output + ((number * depth + z + k) * height + y + j) * length + first;
        for (int at = 0; at < count; at++) to[at] = bits_of(results[k][j][at], source.order);
    }
}
