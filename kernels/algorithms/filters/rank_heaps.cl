/* A rank filter for windows that are long along the last axis. A work-item slides one along a stretch of a
 * row, and at each step replaces one key of every run. It comes after keys.cl and footprint.cl. */

/* Two heaps that share a root, at place 0, which is the key of the wanted rank. Those below it are at
 * negative places, the greatest nearest the root; those above it mirror them. The parent of a place is half
 * of it. A key keeps its slot for as long as it is in the window. */
typedef struct {
    global Key *keys;  /* by place */
    global int *slots; /* by place */
    global int *places;
    int below, above;
} Heaps;

static void put(Heaps heaps, int place, Key key, int slot) {
    heaps.keys[place] = key, heaps.slots[place] = slot, heaps.places[slot] = place;
}

static bool is_nearer_root(Key a, Key b, int side) {
    return side > 0 ? a < b : a > b;
}

static void replace(Heaps heaps, int slot, Key key) {
    int place = heaps.places[slot];
    for (; place != 0 && is_nearer_root(key, heaps.keys[place / 2], place); place /= 2)
        put(heaps, place, heaps.keys[place / 2], heaps.slots[place / 2]);
    const int side = place > 0 || (place == 0 && heaps.above > 0 && key > heaps.keys[1]) ? 1 : -1;
    const int last = side > 0 ? heaps.above : heaps.below;
    for (int child = place == 0 ? side : 2 * place; child * side <= last; place = child, child *= 2) {
        if (place != 0 && child * side < last &&
            is_nearer_root(heaps.keys[child + side], heaps.keys[child], side))
            child += side;
        if (!is_nearer_root(heaps.keys[child], key, side)) break;
        put(heaps, place, heaps.keys[child], heaps.slots[child]);
    }
    put(heaps, place, key, slot);
}

/* Brings the keys from column `x` of each run on into the heaps: all of them, or the last. */
static void enter(Heaps heaps, global const Key *from, INDEX channels, global const Run *runs, int run_count,
                  INDEX x, bool all) {
    int first_slot = 0;
    FOR_RUNS (run, runs, run_count) {
        const int count = run->count;
        for (INDEX at = all ? x : x + count - 1; at < x + count; at++)
            replace(heaps, first_slot + at % count, from[run->offset + at * channels]);
        first_slot += count;
    }
}

/* `keys` has `count` entries for each of the `workers`, and `links` twice as many. */
kernel void sliding_rank_filter(global Bits *restrict output, global const Key *restrict extended,
                                Window window, global const Run *restrict runs, long run_count, Order order,
                                long rank, long count, global Key *keys, global int *links, long workers,
                                long stretch) {
    const long worker = get_global_id(0);
    if (worker >= workers) return;
    global int *own_links = links + 2 * worker * count;
    const Heaps heaps = {keys + worker * count + rank, own_links + rank, own_links + count, rank,
                         count - 1 - rank};
    for (int slot = 0; slot < count; slot++) put(heaps, slot - rank, 0, slot);

    const Row row = row_of(&window);
    const INDEX stretches = pieces_of(row.width, stretch);
    for (INDEX task = worker; task < count_rows(&window) * stretches * row.channels; task += workers) {
        INDEX number = task;
        const INDEX channel = take_digit(&number, row.channels),
                    first = take_digit(&number, stretches) * stretch;
        global const Key *from = extended + corner_of_row(&window, number) + channel;
        for (INDEX x = first; x < min(first + (INDEX)stretch, row.width); x++) {
            enter(heaps, from, row.channels, runs, run_count, x, x == first);
            output[number * row.length + x * row.channels + channel] = bits_of(heaps.keys[0], order);
        }
    }
}
