/* The searches of find_peaks. Positions count from 0.
 *
 * `bounds` has the least and the greatest sample of each whole block of 16, then of 256, and so on, so that a
 * walk takes time in proportion to the logarithm of its length. A block's greatest is NaN if any sample is.
 *
 * Holes: REAL; OWN(name), which adds the dtype to a name. */

/* Fills in the bounds of a block from those of its parts, which begin at `parts`, or are samples if that is
 * -1. */
void OWN(bound_block)(global REAL *bounds, global const REAL *x, long parts, long first, long block) {
    REAL least = INFINITY, greatest = -INFINITY;
    for (long k = 16 * block; k < 16 * block + 16; k++) {
        REAL low = parts < 0 ? x[k] : bounds[2 * (parts + k)];
        REAL high = parts < 0 ? low : bounds[2 * (parts + k) + 1];
        least = low < least ? low : least;
        greatest = high > greatest || high != high ? high : greatest;
    }
    bounds[2 * (first + block)] = least;
    bounds[2 * (first + block) + 1] = greatest;
}

/* Goes from `at` while the samples are above `low`, which may be NaN, and not above `high`, at most to
 * `last`. Returns the first position that it did not pass, and lowers `least` to the least sample that it
 * did. */
long OWN(walk)(global const REAL *x, global const REAL *bounds, long length, long at, long last,
               long direction, REAL low, REAL high, REAL *least) {
    long first = 0;
    for (int bits = 0; bits >= 0;) {
        long size = 1L << bits, block = first + (at >> bits);
        bool fits = (last - at) * direction + 1 >= size;
        REAL bottom = !fits ? 0 : bits ? bounds[2 * block] : x[at];
        if (fits && !(bottom <= low) && (bits ? bounds[2 * block + 1] : bottom) <= high) {
            *least = bottom < *least ? bottom : *least;
            at += direction * size;
            if ((at + (direction < 0)) & (16 * size - 1)) continue;
            if (bits) first += length >> bits;
            bits += 4;
        } else if ((bits -= 4) > 0) {
            first -= length >> bits;
        }
    }
    return at;
}

/* The nearest of the lowest samples between a peak and the next higher one, within `reach`. */
long OWN(find_base)(global const REAL *x, global const REAL *bounds, long length, long peak, long reach,
                    long direction) {
    long last = clamp(peak + direction * reach, 0L, length - 1);
    REAL least = x[peak];
    OWN(walk)(x, bounds, length, peak, last, direction, NAN, x[peak], &least);
    return OWN(walk)(x, bounds, length, peak, last, direction, least, INFINITY, &least);
}

/* The first sample from a peak towards its base that is not above `level`, or else the base. */
long OWN(find_crossing)(global const REAL *x, global const REAL *bounds, long length, long peak, long base,
                        long direction, REAL level) {
    REAL least = 0;
    return OWN(walk)(x, bounds, length, peak, base - direction, direction, level, INFINITY, &least);
}

/* Whether peak k is the highest of those nearer than `distance`. Of two equal ones the later is the higher.
 */
bool OWN(is_dominant)(global const long *peaks, global const REAL *heights, long count, long distance,
                      long k) {
    for (long left = k - 1, right = k + 1;; left--, right++) {
        bool has_left = left >= 0 && peaks[k] - peaks[left] < distance;
        bool has_right = right < count && peaks[right] - peaks[k] < distance;
        if (!has_left && !has_right) return true;
        if ((has_left && heights[left] > heights[k]) || (has_right && heights[right] >= heights[k]))
            return false;
    }
}

/* Marks the peaks that survive when each, from the highest down, removes those nearer than `distance`. A
 * dominant peak always survives, and hides its two sides from each other, so each stretch from one to the
 * next is decided alone. This takes the one after peak k, or the first if k is -1.
 *
 * It climbs from one record height to the next, until none is near enough. That top survives, and on the way
 * back so does each record that is far enough from the last survivor. */
void OWN(thin_peaks)(global uchar *kept, global const uchar *dominant, global const long *peaks,
                     global const REAL *heights, long count, long distance, long k) {
    if (k >= 0 && !dominant[k]) return;
    long next = k + 1;
    while (k >= 0 && next < count && peaks[next] - peaks[k] < distance) next++;
    while (next < count) {
        long start = next, top = next;
        for (; next < count && peaks[next] - peaks[top] < distance; next++)
            if (heights[next] >= heights[top]) kept[top = next] = true;
        for (long j = top - 1, survivor = top; j >= start; j--) {
            if (peaks[survivor] - peaks[j] < distance) kept[j] = false;
            if (kept[j]) survivor = j;
        }
        if (dominant[top]) return;
    }
}
