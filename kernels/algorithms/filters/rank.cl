/* Rank filters with any footprint. It comes after keys.cl and footprint.cl.
 * Hole: PIECE, how much of a row a team extends. */
typedef VECTOR(KEY) Keys;

/* The keys of the array and of all that the window reaches around it. */
kernel void extend(global Key *restrict extended, global const Bits *restrict input, long start,
                   Window window, Order order, Bits outside) {
    const Source source = {input + start, row_of(&window), order, outside};
    const INDEX length = extended_length(&window, X) * source.row.channels;
    INDEX team = get_global_id(0) / TEAM, number = 0, stride = 1;
    const INDEX first = take_digit(&team, pieces_of(length, PIECE)) * PIECE, target = team;
    bool is_constant = false;
    FOR_UNROLLED (k, X) {
        const int axis = X - 1 - k;
        const INDEX position = take_digit(&team, extended_length(&window, axis)) - (INDEX)window.centre[axis];
        const INDEX at = border_source(position, window.length[axis], window.mode[axis]);
        is_constant |= at < 0, number += at * stride, stride *= (INDEX)window.length[axis];
    }
    if (team > 0) return;
    stage(extended + target * length + first, source, is_constant ? -1 : number,
          first - (INDEX)window.centre[X] * source.row.channels, min(length - first, (INDEX)PIECE));
}

static void deliver(global Bits *output, Spot spot, Keys keys, Order order) {
    Key lanes[LANES];
    STORE(keys, lanes);
    for (int lane = 0; lane < spot.count; lane++) output[spot.at + lane] = bits_of(lanes[lane], order);
}

kernel void minimum_filter(global Bits *restrict output, global const Key *restrict extended, Window window,
                           global const Run *restrict runs, long run_count, Order order) {
    const Spot spot = own_spot(&window);
    if (spot.count == 0) return;
    Keys least = LAST_KEY;
    FOR_RUNS (run, runs, run_count) {
        global const Key *from = extended + spot.corner + run->offset;
        for (int left = run->count; left > 0; left--, from += window.channels) least = min(least, LOAD(from));
    }
    deliver(output, spot, least, order);
}

/* Finds the greatest key with at most `rank` neighbours below it, two bits in each pass over the window. */
kernel void rank_filter(global Bits *restrict output, global const Key *restrict extended, Window window,
                        global const Run *restrict runs, long run_count, Order order, long rank) {
    const Spot spot = own_spot(&window);
    if (spot.count == 0) return;
    Keys found = (Key)~LAST_KEY;
    for (Key step = LAST_KEY / 2 + 1; step > 0; step /= 4) {
        Keys trials[3];
        VECTOR(int) below[3] = {0, 0, 0};
        FOR_UNROLLED (k, 3) trials[k] = (k ? trials[k - 1] : found) + step;
        FOR_RUNS (run, runs, run_count) {
            global const Key *from = extended + spot.corner + run->offset;
            for (int left = run->count; left > 0; left--, from += window.channels) {
                const Keys keys = LOAD(from);
                FOR_UNROLLED (k, 3) below[k] += CONVERT(int, keys < trials[k]) & 1;
            }
        }
        FOR_UNROLLED (k, 3) found = CONVERT(KEY, below[k] <= (int)rank) ? trials[k] : found;
    }
    deliver(output, spot, found, order);
}
