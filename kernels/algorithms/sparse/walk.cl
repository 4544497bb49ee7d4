/* An item walks through one tile for one lane. That suits a CPU, and a GPU where neighbouring items have
 * lanes of the same tile. It follows tiles.cl. */

enum { BLOCK = 64 }; /* a long row is summed in blocks, for accuracy */

static inline Run sum_of_entries(global const Value *values, global const Index *columns, global const Run *x,
                                 long lanes, long begin, long end) {
    Run sum = 0;
    for (long k = begin; k < end; k++) sum += times(values[k], x[(columns[k] - 1L) * lanes]);
    return sum;
}

kernel GROUP_KERNEL void multiply(global Run *restrict y, global Run *restrict carries,
                                  global const Run *restrict x, global const Value *restrict values,
                                  global const Index *restrict columns,
                                  global const Index *restrict row_starts, global const Index *restrict cuts,
                                  long steps, long tiles, long lanes) {
    const long number = get_global_id(0) / lanes, lane = get_global_id(0) % lanes;
    if (number >= tiles) return;
    const Tile tile = tile_at(cuts, steps, number);
    const long last_row = tile.first_row + tile.ends;
    for (long row = tile.first_row, entry = tile.first_entry; row <= last_row; row++) {
        const long end = row < last_row ? row_starts[row + 1] - 1 : tile.first_entry + tile.entries;
        Run sum = 0;
        for (; end - entry > BLOCK; entry += BLOCK)
            sum += sum_of_entries(values, columns, x + lane, lanes, entry, entry + BLOCK);
        sum += sum_of_entries(values, columns, x + lane, lanes, entry, end);
        entry = end;
        *(row < last_row ? y + row * lanes + lane : carries + lane * tiles + number) = sum;
    }
}
