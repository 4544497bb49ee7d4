/* Sorting in its GPU shape. A work-group orders a tile by one 8-bit digit in local memory, so that it writes
 * runs of neighbours. It learns where the runs go from a counting kernel (`sort_scatter`), or, on NVIDIA,
 * from the tiles before it (`sort_sweep`). It follows sort_key.cl and teams.cl.
 *
 * Holes:
 *   ITEMS       the elements of a tile for each work-item
 *   SWEEPS      1 where PTX has relaxed loads and stores
 *   SHORT_ROW   the longest row of `sort_short_rows`, a power of two
 */

/* Wherever there is a value for each digit, work-item k looks after digit k. */
#define DIGITS GROUP
#define TILE (GROUP * ITEMS)
#define GROUPED __attribute__((reqd_work_group_size(GROUP, 1, 1)))

typedef struct {
    Place targets[DIGITS]; /* from a slot of `keys` to a place in the row */
    GroupSums sums;
    Place origins[WITH_PLACES ? TILE : 1];
    Key keys[TILE];
    uint slots[TEAMS][DIGITS]; /* each team's count of each digit, then its next slot for that digit */
    uint masks[TEAMS][DIGITS];
} Shared;

/* A work-item's part of a tile. Each team holds a contiguous stretch, dealt out lane by lane. */
typedef struct {
    Key keys[ITEMS];
    uint digits[ITEMS];
    bool alike; /* the whole team holds one digit, and is free to go its own way */
} Hand;

uint digit_of(Key key, uint number, Pass pass) {
    return (uint)(order_of(key, pass) >> 8 * number) % DIGITS;
}

uint dealt_at(uint k) {
    return ITEM / TEAM * (TEAM * ITEMS) + LANE + k * TEAM;
}

/* What lies past the end gets the last digit, so it stays past the end. */
void deal(Hand *hand, global const Key *tile, uint size, Pass pass) {
    tile += dealt_at(0);
    if (size == TILE) {
        UNROLLED
        for (uint k = 0; k < ITEMS; k++) hand->keys[k] = tile[k * TEAM];
        UNROLLED
        for (uint k = 0; k < ITEMS; k++) hand->digits[k] = digit_of(hand->keys[k], pass.number, pass);
        return;
    }
    UNROLLED
    for (uint k = 0; k < ITEMS; k++) hand->keys[k] = dealt_at(k) < size ? tile[k * TEAM] : 0;
    UNROLLED
    for (uint k = 0; k < ITEMS; k++)
        hand->digits[k] = dealt_at(k) < size ? digit_of(hand->keys[k], pass.number, pass) : DIGITS - 1;
}

/* Returns how often this work-item's digit occurs in the tile. */
uint count_tile(Hand *hand, local Shared *shared) {
    UNROLLED
    for (uint digit = 0; digit < DIGITS; digit += TEAM) {
        shared->slots[ITEM / TEAM][digit + LANE] = 0;
        shared->masks[ITEM / TEAM][digit + LANE] = 0;
    }
    team_barrier();
    UNROLLED
    for (uint k = 0; k < ITEMS; k++) atomic_add(&shared->slots[ITEM / TEAM][hand->digits[k]], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    hand->alike = PTX ? shared->slots[ITEM / TEAM][hand->digits[0]] == TEAM * ITEMS : false;
    uint count = 0;
    UNROLLED
    for (uint team = 0; team < TEAMS; team++) count += shared->slots[team][ITEM];
    return count;
}

/* Turns the teams' counts into slots, and returns the first slot of this work-item's digit. */
uint share_slots(uint count, local Shared *shared) {
    uint first = sum_before(count, &shared->sums), slot = first;
    UNROLLED
    for (uint team = 0; team < TEAMS; team++) {
        uint taken = shared->slots[team][ITEM];
        shared->slots[team][ITEM] = slot;
        slot += taken;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return first;
}

/* Gives each lane the next of the slots for its digit, lower lanes first. The lanes that share a digit find
 * each other in `masks`, which is zero before and after. */
uint team_take_slot(uint digit, local uint *slots, local uint *masks) {
    atomic_or(masks + digit, 1u << LANE);
    team_barrier();
    uint peers = masks[digit], slot = slots[digit] + popcount(peers & ((1u << LANE) - 1));
    team_barrier();
    if (peers >> LANE == 1) slots[digit] = slot + 1, masks[digit] = 0;
    team_barrier();
    return slot;
}

void fill_slot(uint slot, Key key, Place origin, local Shared *shared) {
    shared->keys[slot] = key;
    if (WITH_PLACES) shared->origins[slot] = origin;
}

/* Moves the hand into local memory. Equal digits take their slots in the order of the tile, which is what
 * makes the sort stable. */
void order_tile(const Hand *hand, global const Place *places, ulong row_start, Place begin, uint size,
                local Shared *shared, Pass pass) {
    local uint *slots = shared->slots[ITEM / TEAM], *masks = shared->masks[ITEM / TEAM];
    Place origins[ITEMS];
    UNROLLED
    for (uint k = 0; k < ITEMS; k++)
        origins[k] = origin_of(places, row_start, begin + min(dealt_at(k), size - 1), pass);
    if (hand->alike) {
        uint first = slots[hand->digits[0]] + LANE;
        UNROLLED
        for (uint k = 0; k < ITEMS; k++) fill_slot(first + k * TEAM, hand->keys[k], origins[k], shared);
        return;
    }
    UNROLLED
    for (uint k = 0; k < ITEMS; k++)
        fill_slot(team_take_slot(hand->digits[k], slots, masks), hand->keys[k], origins[k], shared);
}

void write_slot(global Key *to_keys, global Place *to_places, ulong row_start, uint slot,
                local Shared *shared, Pass pass) {
    Key key = shared->keys[slot];
    Place target = shared->targets[digit_of(key, pass.number, pass)] + slot;
    put(to_keys, to_places, row_start + target, key, shared->origins[WITH_PLACES ? slot : 0], pass);
}

/* `shift` leads from the slots of this work-item's digit to their places in the row. */
void write_tile(global Key *to_keys, global Place *to_places, ulong row_start, uint size, Place shift,
                local Shared *shared, Pass pass) {
    shared->targets[ITEM] = shift;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (size == TILE) {
        UNROLLED
        for (uint k = 0; k < ITEMS; k++)
            write_slot(to_keys, to_places, row_start, ITEM + k * GROUP, shared, pass);
        return;
    }
    for (uint slot = ITEM; slot < size; slot += GROUP)
        write_slot(to_keys, to_places, row_start, slot, shared, pass);
}

/* Counts `digits` digits of each element, starting with that of the pass. */
void tally(global const Key *keys, Chunk chunk, uint digits, local uint *tallies, Pass pass) {
    enum { AT_ONCE = 16 };
    keys += pass.start + chunk.row * pass.length;
    for (uint k = 0; k < digits; k++) tallies[k * DIGITS + ITEM] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    ulong at = (ulong)chunk.begin + ITEM;
    for (; at + (AT_ONCE - 1) * GROUP < chunk.end; at += AT_ONCE * GROUP) {
        Key loaded[AT_ONCE];
        UNROLLED
        for (uint k = 0; k < AT_ONCE; k++) loaded[k] = keys[at + k * GROUP];
        UNROLLED
        for (uint k = 0; k < AT_ONCE; k++) UNROLLED
        for (uint d = 0; d < digits; d++)
            atomic_add(tallies + d * DIGITS + digit_of(loaded[k], digits > 1 ? d : pass.number, pass), 1);
    }
    for (; at < chunk.end; at += GROUP)
        for (uint d = 0; d < digits; d++)
            atomic_add(tallies + d * DIGITS + digit_of(keys[at], pass.number + d, pass), 1);
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* counts[row][chunk][digit] */
kernel GROUPED void sort_count(SORT_PARAMETERS) {
    local uint tallies[DIGITS];
    tally(keys, chunk_at(get_group_id(0), pass), 1, tallies, pass);
    counts[get_global_id(0)] = tallies[ITEM];
}

kernel GROUPED void sort_scatter(SORT_PARAMETERS) {
    local Shared shared;
    Chunk chunk = chunk_at(get_group_id(0), pass);
    ulong row_start = chunk.row * pass.length;
    Place target = 0, total = 0;
    for (uint other = 0; other < pass.chunks; other++) {
        if (other == chunk.number) target = total;
        total += counts[(chunk.row * pass.chunks + other) * DIGITS + ITEM];
    }
    target += sum_before(total, &shared.sums);
    for (ulong begin = chunk.begin; begin < chunk.end; begin += TILE) {
        Hand hand;
        uint size = min((ulong)TILE, chunk.end - begin);
        deal(&hand, keys + pass.start + row_start + begin, size, pass);
        uint count = count_tile(&hand, &shared), first = share_slots(count, &shared);
        order_tile(&hand, places, row_start, begin, size, &shared, pass);
        write_tile(to_keys, to_places, row_start, size, target - first, &shared, pass);
        target += count;
    }
}

#if SWEEPS

/* One sweep reads each element once a pass, for rows shorter than 2^30. `counts` starts as zeros, and holds
 *
 *     totals[row][pass][digit]   reports[tile][digit]
 *
 * A report is a state in two bits over a count: first the tile's own count, then where the next tile's
 * elements go. The states advance with the passes, so that an old report reads as none. */
#define PASSES ((uint)sizeof(Key))
#define COUNT_BITS 30
#define LOOK 4

global uint *totals_of(global uint *counts, ulong row) {
    return counts + row * PASSES * DIGITS + ITEM;
}

uint state_of(bool settled, Pass pass) {
    return (2 * pass.number + 1 + settled) % 4;
}

void report(global uint *at, bool settled, uint count, Pass pass) {
    uint word = state_of(settled, pass) << COUNT_BITS | count % (1u << COUNT_BITS);
    __asm__ volatile("st.relaxed.gpu.global.u32 [%0], %1;" ::"l"(at), "r"(word));
}

uint read_report(global const uint *at) {
    uint word;
    __asm__ volatile("ld.relaxed.gpu.global.u32 %0, [%1];" : "=r"(word) : "l"(at));
    return word;
}

/* Adds up the reports of the `earlier` tiles, back to a settled one. Several are fetched at once, since each
 * takes longer to arrive than a tile takes to start. */
uint look_back(global const uint *own, uint earlier, Pass pass) {
    for (uint sum = 0, back = 1;; back += LOOK) {
        uint words[LOOK];
        UNROLLED
        for (uint k = 0; k < LOOK; k++) words[k] = read_report(own - min(back + k, earlier) * DIGITS);
        UNROLLED
        for (uint k = 0; k < LOOK; k++) {
            while (words[k] >> COUNT_BITS == (state_of(false, pass) + 3) % 4)
                words[k] = read_report(own - (back + k) * DIGITS);
            sum += words[k];
            if (words[k] >> COUNT_BITS == state_of(true, pass)) return sum % (1u << COUNT_BITS);
        }
    }
}

kernel GROUPED void sort_count_all(SORT_PARAMETERS) {
    local uint tallies[PASSES * DIGITS];
    Chunk chunk = chunk_at(get_group_id(0), pass);
    tally(keys, chunk, PASSES, tallies, pass);
    for (uint k = 0; k < PASSES; k++)
        atomic_add(totals_of(counts, chunk.row) + k * DIGITS, tallies[k * DIGITS + ITEM]);
}

/* A chunk is one tile. NVIDIA starts work-groups in order, so those that one waits for have started. */
kernel GROUPED void sort_sweep(SORT_PARAMETERS) {
    local Shared shared;
    Chunk chunk = chunk_at(get_group_id(0), pass);
    ulong row_start = chunk.row * pass.length;
    global uint *own = totals_of(counts, pass.rows) + get_group_id(0) * DIGITS;
    uint size = chunk.end - chunk.begin, target = 0;
    Hand hand;
    deal(&hand, keys + pass.start + row_start + chunk.begin, size, pass);
    if (chunk.number == 0)
        target = sum_before(totals_of(counts, chunk.row)[pass.number * DIGITS], &shared.sums);
    uint count = count_tile(&hand, &shared);
    report(own, chunk.number == 0, target + count, pass);
    uint first = share_slots(count, &shared);
    order_tile(&hand, places, row_start, chunk.begin, size, &shared, pass);
    if (chunk.number > 0) {
        target = look_back(own, chunk.number, pass);
        report(own, true, target + count, pass);
    }
    write_tile(to_keys, to_places, row_start, size, target - first, &shared, pass);
}

#endif

void exchange(local Key *orders, local ushort *origins, uint low, uint high) {
    Key a = orders[low], b = orders[high];
    ushort from_a = origins[low], from_b = origins[high];
    if (a < b || (a == b && from_a < from_b)) return;
    orders[low] = b, orders[high] = a;
    origins[low] = from_b, origins[high] = from_a;
}

/* A bitonic network over rows padded to a power of two, with ties going to the earlier element. Here
 * `chunk_length` is the number of rows for each work-group. */
kernel GROUPED void sort_short_rows(SORT_PARAMETERS) {
    local Key orders[SHORT_ROW];
    local ushort origins[SHORT_ROW];
    uint length = pass.length, width = SHORT_ROW / (uint)pass.chunk_length, width_bits = popcount(width - 1);
    ulong first = get_group_id(0) * pass.chunk_length;
    uint slots = min(pass.chunk_length, pass.rows - first) * width;
    keys += pass.start + first * length;
    for (uint slot = ITEM; slot < slots; slot += GROUP) {
        uint at = slot & (width - 1);
        orders[slot] = at < length ? order_of(keys[(slot >> width_bits) * length + at], pass) : ~(Key)0;
        origins[slot] = at;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint run = 1, gap = 1; run<width; gap = gap> 1 ? gap / 2 : (run *= 2)) {
        for (uint pair = ITEM; pair < slots / 2; pair += GROUP) {
            uint low = 2 * pair - (pair & (gap - 1));
            exchange(orders, origins, low, low ^ (gap == run ? 2 * run - 1 : gap));
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (uint slot = ITEM; slot < slots; slot += GROUP) {
        uint at = slot & (width - 1), row_start = (slot >> width_bits) * length;
        if (at < length)
            put(to_keys, to_places, first * length + row_start + at, keys[row_start + origins[slot]],
                origins[slot], pass);
    }
}
