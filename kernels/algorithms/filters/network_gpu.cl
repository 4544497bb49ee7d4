/* A work-item holds one tile in registers. It comes after network.cl.
 * Hole: HAS_CONSTANT, whether any axis is in that mode. */
static inline Key key_at(global const Bits *restrict input, const Window *window, INDEX z, INDEX y, INDEX x,
                         Bits outside) {
    const Order order = {ORDER};
    z = nearby_source(window, Z, z), y = nearby_source(window, Y, y), x = nearby_source(window, X, x);
    global const Bits *row = input + (z * (INDEX)window->length[Y] + y) * row_of(window).length;
    return key_of(HAS_CONSTANT && (z | y | x) < 0 ? outside : row[x * CHANNELS], order);
}

#define KEY_AT(k, j, i) key_at(input, &window, front + k, top + j, left + i, outside)
#define PUT(k, j, i, key) output[(k * height + j) * row.length + i * CHANNELS] = bits_of(key, order);

kernel void rank_network(global Bits *restrict output, global const Bits *restrict input, long start,
                         Window window, Bits outside) {
    const Order order = {ORDER};
    const Row row = row_of(&window);
    const INDEX depth = window.length[Z], height = window.length[Y];
    INDEX number = get_global_id(0);
    const INDEX channel = take_digit(&number, CHANNELS), x = take_place(&number, row.width, TILE_X);
    const INDEX y = take_place(&number, height, TILE_Y), z = take_place(&number, depth, TILE_Z);
    if (number >= window.length[BATCH]) return;

    const INDEX front = z - (INDEX)window.centre[Z], top = y - (INDEX)window.centre[Y];
    const INDEX left = x - (INDEX)window.centre[X];
    input += start + number * depth * height * row.length + channel;
    output += ((number * depth + z) * height + y) * row.length + x * CHANNELS + channel;
    NETWORK
}
