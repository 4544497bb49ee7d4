/* Rank filters with a small window, as straight-line code that lua/clua/ndimage/network.lua writes. It ranks
 * a tile of neighbouring outputs at once, since they can share most of their sorting. It comes after keys.cl,
 * with 4 axes, of which the window does not span the first. No axis is shorter than the window or the tile.
 *
 * Holes:
 *   ORDER                     the members of an Order
 *   CHANNELS                  as in the Window
 *   TILE_Z, TILE_Y, TILE_X    the outputs of a tile
 *   SPAN_Z, SPAN_Y, SPAN_X    its inputs
 *   NETWORK                   the statements below, and PUT(z, y, x, key) for each output
 * The file that follows defines PUT, and KEY_AT for an input. */
#define GET(key, z, y, x) const VECTOR(KEY) key = KEY_AT(z, y, x);
#define MIN(key, a, b) const VECTOR(KEY) key = min(a, b);
#define MAX(key, a, b) const VECTOR(KEY) key = max(a, b);

enum { BATCH, Z };

/* Takes a tile's place along an axis off its number. The last tile moves back to end with the axis, and so
 * stores some values that its neighbour does too. */
static inline INDEX take_place(INDEX *number, INDEX length, int tile) {
    return min(take_digit(number, pieces_of(length, tile)) * tile, length - tile);
}
