/* Squared distances to the nearest zero of a mask, one axis at a time. It comes after mask_bits.cl.
 *
 * Along the last axis the nearest zero is found among bits. Along each other, every element of a column is
 * the lowest point of a parabola, and the new values are the lower envelope of those (Felzenszwalb and
 * Huttenlocher). To give a GPU enough to do, a column is cut into bands, whose envelopes are found apart and
 * then trimmed where they hide each other (as by Cao, Tang, Mohamed and Tan).
 *
 * Holes: REAL and its vector REAL4; NOTES_NEAREST, whether `nearest` gets the place along the axis that each
 * value comes from. */

/* The first row of `marks` gets how far into the mask each word's last zero is, and the second the same from
 * the mask's other end. A word with no zero gets 0. */
kernel void mark_zeros(global uint *words, global uint *marks, global const uchar *mask, uint size,
                       uint word_count) {
    FOR_SHARE (word, word_count) {
        const uint first = word * 32, zeros = pack_word(mask, size, first, false);
        words[word] = zeros;
        marks[word] = zeros ? first + 32 - clz(zeros) : 0;
        marks[2 * word_count - 1 - word] = zeros ? size - first - lowest_bit(zeros) : 0;
    }
}

/* `marks` now has the greatest before each entry of a row. An item's task is four elements. */
kernel void measure_rows(global REAL4 *squares, global uint4 *nearest, global const uint *words,
                         global const uint *marks, uint size, uint word_count, uint width, REAL weight) {
    FOR_SHARE (quad, (size + 3) / 4) {
        const uint4 lanes = (uint4)(0, 1, 2, 3), position = quad * 4 + lanes, zeros = words[quad / 8];
        uint4 x = quad * 4 % width + lanes;
        if (x.w >= width) x %= width;
        const uint4 behind = zeros << (31 - position % 32), ahead = zeros >> position % 32;
        const uint before = marks[quad / 8], after = size - marks[2 * word_count - 1 - quad / 8];
        uint4 left = behind != 0 ? clz(behind) : position + 1 - before;
        uint4 right = ahead != 0 ? 31 - clz(ahead & -ahead) : after - position;
        left = left <= x ? left : UINT_MAX, right = right < width - x ? right : UINT_MAX;
        const uint4 least = min(left, right);
        const REAL4 gap = (REAL4)(least.x, least.y, least.z, least.w);
        squares[quad] = gap < (REAL)UINT_MAX ? weight * gap * gap : (REAL)INFINITY;
        if (NOTES_NEAREST) nearest[quad] = least == UINT_MAX ? x : least == left ? x - least : x + least;
    }
}

/* The parabola height + weight * (y - at)^2. */
typedef struct __attribute__((aligned(2 * sizeof(REAL)))) {
    REAL height;
    int at;
} Site;

/* A column's sites from `first` to before `end`. */
typedef struct __attribute__((aligned(8))) {
    int first, end;
} Range;

/* The array and its sites have the shape (any, length, inner), and the ranges (any, bands, inner). A band's
 * envelope is a range of the sites that lie where its elements do. */
#define COLUMN_PARAMETERS                                                                            \
    global Site *sites, global Range *ranges, uint length, uint inner, uint bands, uint band_length, \
        uint columns, REAL weight
#define COLUMN(outer, across)                                                                             \
    (Column) {                                                                                            \
        sites + (outer)*length *inner + (across), ranges + (outer)*bands *inner + (across), inner, bands, \
            weight                                                                                        \
    }
#define SITE(k) column.sites[(uint)(k)*column.pitch]
#define RANGE(k) column.ranges[(k)*column.pitch]

typedef struct {
    global Site *sites;
    global Range *ranges;
    uint pitch, bands;
    REAL weight;
} Column;

enum { BATCH = 8 }; /* loads in flight */

REAL value_at(Site site, int y, REAL weight) {
    const REAL gap = y - site.at;
    return site.height + weight * gap * gap;
}

bool is_lower(Site a, Site b, int y, REAL weight) {
    return value_at(a, y, weight) <= value_at(b, y, weight);
}

/* Whether `b` is nowhere below both its neighbours. In differences, rounding costs only the last bits. */
bool is_hidden(Site a, Site b, Site c, REAL weight) {
    const REAL before = b.at - a.at, after = c.at - b.at;
    return (b.height - a.height) * after - (c.height - b.height) * before >=
           weight * before * after * (before + after);
}

/* An element whose two neighbours gain nothing from it matters only to itself, and gets no site. */
kernel void find_envelopes(COLUMN_PARAMETERS, global const REAL *squares) {
    FOR_SHARE (task, columns * bands) {
        const uint across = task % inner, band = task / inner % bands, outer = task / inner / bands;
        const uint first = band * band_length, end = min(first + band_length, length);
        const Column column = COLUMN(outer, across);
        global const REAL *values = squares + outer * length * inner + across;
        REAL heights[BATCH + 2];
        heights[BATCH] = INFINITY, heights[BATCH + 1] = values[first * inner];
        Site under = {0, 0}, top = {0, 0};
        uint next = first;
        for (uint y = first; y < end; y += BATCH) {
            heights[0] = heights[BATCH], heights[1] = heights[BATCH + 1];
#pragma unroll
            for (int k = 1; k <= BATCH; k++)
                heights[k + 1] = y + k < end ? values[(y + k) * inner] : INFINITY;
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                const Site site = {heights[k + 1], y + k};
                if (heights[k] <= site.height + weight && heights[k + 2] <= site.height + weight) continue;
                while (next - first > 1 && is_hidden(under, top, site, weight)) {
                    top = under;
                    if (--next - first > 1) under = SITE(next - 2);
                }
                under = top, top = SITE(next++) = site;
            }
        }
        RANGE(band) = (Range){first, next};
    }
}

/* Moves `place` as far as `condition` holds of the `next` place, in strides that double and then halve. */
#define GALLOP(place, direction, condition)           \
    for (long stride = 1; stride;) {                  \
        const long next = place + direction * stride; \
        if (condition)                                \
            place = next, stride *= 2;                \
        else                                          \
            stride /= 2;                              \
    }

/* Trims the envelope of the first `depth` ranges, and the one that follows it. Returns the new depth. */
uint bridge(Column column, uint depth, Range *right) {
    const REAL weight = column.weight;
    Range left = RANGE(depth - 1);
    for (int tried = -1; tried != right->first;) {
        const Site head = SITE(tried = right->first);
        while (true) {
            GALLOP(left.end, -1, next > left.first && is_hidden(SITE(next - 1), SITE(next), head, weight));
            if (left.end - left.first > 1 || depth == 1) break;
            const Range earlier = RANGE(depth - 2);
            if (!is_hidden(SITE(earlier.end - 1), SITE(left.first), head, weight)) break;
            left = earlier, depth--;
        }
        const Site tail = SITE(left.end - 1);
        GALLOP(right->first, 1, next < right->end && is_hidden(tail, SITE(next - 1), SITE(next), weight));
    }
    RANGE(depth - 1) = left;
    return depth;
}

/* Leaves each column's envelope in its first ranges, and the others empty. */
kernel void merge_envelopes(COLUMN_PARAMETERS) {
    FOR_SHARE (task, columns) {
        const Column column = COLUMN(task / inner, task % inner);
        uint depth = 0;
        for (uint band = 0; band < bands; band++) {
            Range range = RANGE(band);
            if (range.first == range.end) continue;
            if (depth) depth = bridge(column, depth, &range);
            RANGE(depth++) = range;
        }
        while (depth < bands) RANGE(depth++) = (Range){0, 0};
    }
}

/* A place on an envelope: the sites of its range that are still to come, and the number of that range. */
typedef struct {
    Range rest;
    uint number;
} Cursor;

/* The place of the lowest site at `y`. */
Cursor seek(Column column, int y) {
    uint low = 0;
    for (uint high = column.bands - 1; low < high;) {
        const uint middle = (low + high + 1) / 2;
        const Range range = RANGE(middle), earlier = RANGE(middle - 1);
        if (range.first < range.end && is_lower(SITE(range.first), SITE(earlier.end - 1), y, column.weight))
            low = middle;
        else
            high = middle - 1;
    }
    Range rest = RANGE(low);
    GALLOP(rest.first, 1, next < rest.end && is_lower(SITE(next), SITE(next - 1), y, column.weight));
    return (Cursor){rest, low};
}

/* Past the last site come ones that are never the lowest. */
static inline Site take_site(Column column, Cursor *cursor) {
    if (cursor->rest.first == cursor->rest.end && ++cursor->number < column.bands)
        cursor->rest = RANGE(cursor->number);
    return cursor->rest.first < cursor->rest.end ? SITE(cursor->rest.first++) : (Site){INFINITY, 0};
}

kernel void read_envelopes(COLUMN_PARAMETERS, global REAL *squares, global int *nearest) {
    FOR_SHARE (task, columns * bands) {
        const uint across = task % inner, first = task / inner % bands * band_length,
                   outer = task / inner / bands;
        const uint end = min(first + band_length, length), start = outer * length * inner + across;
        const Column column = COLUMN(outer, across);
        Cursor cursor = seek(column, first);
        Site site = take_site(column, &cursor), coming = take_site(column, &cursor);
        for (uint batch = first; batch < end; batch += BATCH) {
            REAL heights[BATCH];
#pragma unroll
            for (int k = 0; k < BATCH; k++) heights[k] = squares[start + min(batch + k, end - 1) * inner];
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                const uint y = batch + k;
                if (y >= end) break;
                while (coming.height < INFINITY && is_lower(coming, site, y, weight))
                    site = coming, coming = take_site(column, &cursor);
                const REAL value = value_at(site, y, weight);
                squares[start + y * inner] = value < heights[k] ? value : heights[k];
                if (NOTES_NEAREST) nearest[start + y * inner] = value < heights[k] ? site.at : y;
            }
        }
    }
}
