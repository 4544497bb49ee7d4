/* A group of a GPU takes one tile for one lane. It reads the entries side by side, and leaves their products
 * in local memory, where an item then sums each row. A long row takes whole chunks from sums that all items
 * have made. It follows tiles.cl, and TILE is a multiple of GROUP. */

enum { DEPTH = TILE / GROUP, CHUNK = 15 }; /* an odd chunk spreads the items over the banks */

#define FOR_OWN(k, place) \
    _Pragma("unroll") for (int k = 0, place = get_local_id(0); k < DEPTH; k++, place += GROUP)

static inline Run sum_of_row(local const Run *products, local const Run *chunks, int begin, int end) {
    if (end - begin < 2 * CHUNK) return sum_of_local(products, begin, end);
    const int first = (begin + CHUNK - 1) / CHUNK, last = end / CHUNK;
    return sum_of_local(products, begin, first * CHUNK) + sum_of_local(chunks, first, last) +
           sum_of_local(products, last * CHUNK, end);
}

kernel GROUP_KERNEL void multiply(global Run *restrict y, global Run *restrict carries,
                                  global const Run *restrict x, global const Value *restrict values,
                                  global const Index *restrict columns,
                                  global const Index *restrict row_starts, global const Index *restrict cuts,
                                  long steps, long tiles, long lanes) {
    local Run products[TILE], chunks[TILE / CHUNK];
    local ushort ends[TILE];
    const int self = get_local_id(0);
    const long number = get_group_id(0), lane = get_group_id(1);
    const Tile tile = tile_at(cuts, steps, number);
    values += tile.first_entry, columns += tile.first_entry, row_starts += tile.first_row;

    /* All loads of one kind are under way before the first is used. */
    Index own_columns[DEPTH], own_ends[DEPTH];
    Value own_values[DEPTH];
    FOR_OWN (k, place) own_columns[k] = place < tile.entries ? columns[place] : 1;
    FOR_OWN (k, place) own_values[k] = place < tile.entries ? values[place] : (Value)0;
    FOR_OWN (k, place) own_ends[k] = place < tile.ends ? row_starts[place + 1] : 0;
    FOR_OWN (k, place) products[place] = times(own_values[k], x[(own_columns[k] - 1) * lanes + lane]);
    FOR_OWN (k, place) ends[place] = own_ends[k] - 1 - tile.first_entry;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int k = self; k < tile.entries / CHUNK; k += GROUP)
        chunks[k] = sum_of_local(products + k * CHUNK, 0, CHUNK);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int row = self; row <= tile.ends; row += GROUP) {
        const bool is_whole = row < tile.ends;
        *(is_whole ? y + (tile.first_row + row) * lanes + lane : carries + lane * tiles + number) =
            sum_of_row(products, chunks, row ? ends[row - 1] : 0, is_whole ? ends[row] : tile.entries);
    }
}
