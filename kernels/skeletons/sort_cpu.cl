/* Sorting in its CPU shape: each work-item is a group of its own, and walks a contiguous chunk.
 * It follows sort_key.cl.
 *
 * Holes:
 *   SHORT_ROW    the longest row of `sort_short_rows`, a multiple of 8
 *   MAX_DIGITS   how many values a digit can take, at most
 */

#define ALONE __attribute__((reqd_work_group_size(1, 1, 1)))

/* Digits are worked out this many at a time, in a loop that vectorises, apart from the loop that uses them.
 */
#define BATCH 256

void find_digits(global const Key *keys, uint count, uint *digits, Pass pass) {
    uint shift = pass.number * pass.digit_bits, mask = (1u << pass.digit_bits) - 1;
    for (uint k = 0; k < count; k++) digits[k] = (uint)(order_of(keys[k], pass) >> shift) & mask;
}

void tally(global const Key *row, Chunk chunk, uint *tallies, Pass pass) {
    uint digits[BATCH];
    for (uint digit = 0; digit < 1u << pass.digit_bits; digit++) tallies[digit] = 0;
    for (ulong at = chunk.begin; at < chunk.end; at += BATCH) {
        uint count = min((ulong)BATCH, chunk.end - at);
        find_digits(row + at, count, digits, pass);
#pragma unroll 4
        for (uint k = 0; k < count; k++) tallies[digits[k]]++;
    }
}

/* counts[row][chunk][digit]. A row of one chunk does without it. */
kernel ALONE void sort_count(SORT_PARAMETERS) {
    uint tallies[MAX_DIGITS], digits = 1u << pass.digit_bits;
    Chunk chunk = chunk_at(get_global_id(0), pass);
    tally(keys + pass.start + chunk.row * pass.length, chunk, tallies, pass);
    for (uint digit = 0; digit < digits; digit++) counts[get_global_id(0) * digits + digit] = tallies[digit];
}

/* Where the chunk's first element with each digit goes: after all lower digits, and after earlier chunks. */
void find_targets(global const Key *row, global const uint *counts, Chunk chunk, Place *targets, Pass pass) {
    uint digits = 1u << pass.digit_bits;
    Place sum = 0;
    if (pass.chunks == 1) {
        uint tallies[MAX_DIGITS];
        tally(row, chunk, tallies, pass);
        for (uint digit = 0; digit < digits; sum += tallies[digit++]) targets[digit] = sum;
        return;
    }
    counts += chunk.row * pass.chunks * digits;
    for (uint digit = 0; digit < digits; digit++)
        for (ulong other = 0; other < pass.chunks; other++) {
            if (other == chunk.number) targets[digit] = sum;
            sum += counts[other * digits + digit];
        }
}

kernel ALONE void sort_scatter(SORT_PARAMETERS) {
    Place targets[MAX_DIGITS];
    uint digits[BATCH];
    Chunk chunk = chunk_at(get_global_id(0), pass);
    ulong row_start = chunk.row * pass.length;
    global const Key *row = keys + pass.start + row_start;
    find_targets(row, counts, chunk, targets, pass);
    for (ulong at = chunk.begin; at < chunk.end; at += BATCH) {
        uint count = min((ulong)BATCH, chunk.end - at);
        find_digits(row + at, count, digits, pass);
#pragma unroll 4
        for (uint k = 0; k < count; k++)
            put(to_keys, to_places, row_start + targets[digits[k]]++, row[at + k],
                origin_of(places, row_start, at + k, pass), pass);
    }
}

/* How many elements belong before each of the eight from `first` on. A true comparison of vectors is -1. */
int8 rank_eight(const Key *orders, int length, int first) {
    int8 ranks = 0, places = first + (int8)(0, 1, 2, 3, 4, 5, 6, 7);
    for (int other = 0; other < length; other++) {
        int8 lower = convert_int8(orders[other] < vload8(0, orders + first));
        int8 equal = convert_int8(orders[other] == vload8(0, orders + first));
        ranks -= lower | (equal & (other < places));
    }
    return ranks;
}

/* Ranking each element is quadratic, but has no branch to mispredict.
 * Here `chunk_length` is the number of rows for each work-item. */
kernel ALONE void sort_short_rows(SORT_PARAMETERS) {
    Key orders[SHORT_ROW] = {0};
    uint length = pass.length;
    ulong first = get_global_id(0) * pass.chunk_length, end = min(first + pass.chunk_length, pass.rows);
    for (ulong row_start = first * length; row_start < end * length; row_start += length) {
        global const Key *row = keys + pass.start + row_start;
        for (uint k = 0; k < length; k++) orders[k] = order_of(row[k], pass);
        for (uint k = 0; k < length; k += 8) {
            int ranks[8];
            vstore8(rank_eight(orders, length, k), 0, ranks);
            for (uint lane = 0; lane < min(8u, length - k); lane++)
                put(to_keys, to_places, row_start + ranks[lane], row[k + lane], k + lane, pass);
        }
    }
}
