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

/* The sites from `first` to before `end`. */
typedef struct __attribute__((aligned(8))) {
    uint first, end;
} Range;

/* The array has the shape (any, length, inner), and the bands have (any, bands, inner). Each band has a
 * range, and room for as many sites as a band is long. */
typedef struct {
    uint column;       /* the position of its column's first element */
    uint first_range;  /* and of that column's first range */
    uint first, count; /* of its elements, along the column */
} Band;

Band band_of(uint task, uint length, uint inner, uint bands, uint band_length) {
    const uint across = task % inner, outer = task / inner / bands,
               first = task / inner % bands * band_length;
    return (Band){outer * length * inner + across, outer * bands * inner + across, first,
                  min(band_length, length - first)};
}

REAL value_at(Site site, int y, REAL weight) {
    const REAL gap = y - site.at;
    return site.height + weight * gap * gap;
}

/* Whether `b` is nowhere below both its neighbours. In differences, rounding costs only a value's last bits.
 */
bool is_hidden(Site a, Site b, Site c, REAL weight) {
    const REAL before = b.at - a.at, after = c.at - b.at;
    return (b.height - a.height) * after - (c.height - b.height) * before >=
           weight * before * after * (before + after);
}

enum { BATCH = 8 }; /* loads in flight */

kernel void find_envelopes(global Site *sites, global Range *ranges, global const REAL *squares, uint length,
                           uint inner, uint bands, uint band_length, uint tasks, REAL weight) {
    FOR_SHARE (task, tasks) {
        const Band band = band_of(task, length, inner, bands, band_length);
        global Site *stack = sites + task * band_length;
        global const REAL *values = squares + band.column + band.first * inner;
        Site under = {0, 0}, top = {0, 0};
        int depth = 0;
        for (uint y = 0; y < band.count; y += BATCH) {
            REAL heights[BATCH];
#pragma unroll
            for (int k = 0; k < BATCH; k++)
                heights[k] = y + k < band.count ? values[(y + k) * inner] : INFINITY;
#pragma unroll
            for (int k = 0; k < BATCH; k++) {
                const Site site = {heights[k], band.first + y + k};
                if (site.height == INFINITY) continue;
                while (depth > 1 && is_hidden(under, top, site, weight)) {
                    top = under;
                    if (--depth > 1) under = stack[depth - 2];
                }
                under = top, top = stack[depth++] = site;
            }
        }
        ranges[task] = (Range){task * band_length, task * band_length + depth};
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

/* Trims an envelope of `depth` ranges, `pitch` apart, and the one that follows it. Returns the new depth. */
uint bridge(global const Site *sites, global Range *ranges, uint pitch, uint depth, Range *right,
            REAL weight) {
    Range left = ranges[(depth - 1) * pitch];
    for (uint tried = UINT_MAX; tried != right->first;) {
        const Site head = sites[tried = right->first];
        while (true) {
            GALLOP(left.end, -1, next > left.first && is_hidden(sites[next - 1], sites[next], head, weight))
            if (left.end - left.first > 1 || depth == 1) break;
            const Range earlier = ranges[(depth - 2) * pitch];
            if (!is_hidden(sites[earlier.end - 1], sites[left.first], head, weight)) break;
            left = earlier, depth--;
        }
        const Site tail = sites[left.end - 1];
        GALLOP(right->first, 1, next < right->end && is_hidden(tail, sites[next - 1], sites[next], weight))
    }
    ranges[(depth - 1) * pitch] = left;
    return depth;
}

/* Leaves each column's envelope in its first ranges, and the others empty. */
kernel void merge_envelopes(global const Site *sites, global Range *ranges, uint inner, uint bands,
                            uint columns, REAL weight) {
    FOR_SHARE (task, columns) {
        global Range *own = ranges + task / inner * bands * inner + task % inner;
        uint depth = 0;
        for (uint band = 0; band < bands; band++) {
            Range range = own[band * inner];
            if (range.first == range.end) continue;
            if (depth) depth = bridge(sites, own, inner, depth, &range, weight);
            own[depth++ * inner] = range;
        }
        for (; depth < bands; depth++) own[depth * inner] = (Range){0, 0};
    }
}

bool is_lower(Site a, Site b, int y, REAL weight) {
    return value_at(a, y, weight) <= value_at(b, y, weight);
}

/* The range that has the lowest site at `y`. */
uint range_for(global const Site *sites, global const Range *ranges, uint pitch, uint bands, int y,
               REAL weight) {
    uint low = 0;
    for (uint high = bands - 1; low < high;) {
        const uint middle = (low + high + 1) / 2;
        const Range range = ranges[middle * pitch], earlier = ranges[(middle - 1) * pitch];
        if (range.first < range.end && is_lower(sites[range.first], sites[earlier.end - 1], y, weight))
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* A place on an envelope: the sites of its range that are still to come, and the number of that range. */
typedef struct {
    Range rest;
    uint number;
} Cursor;

/* Past the last site comes one that is never the lowest. */
Site take_site(Cursor *cursor, global const Site *sites, global const Range *ranges, uint pitch, uint bands) {
    if (cursor->rest.first == cursor->rest.end && ++cursor->number < bands)
        cursor->rest = ranges[cursor->number * pitch];
    return cursor->rest.first < cursor->rest.end ? sites[cursor->rest.first++] : (Site){INFINITY, 0};
}

kernel void read_envelopes(global REAL *squares, global int *nearest, global const Site *sites,
                           global const Range *ranges, uint length, uint inner, uint bands, uint band_length,
                           uint tasks, REAL weight) {
    FOR_SHARE (task, tasks) {
        const Band band = band_of(task, length, inner, bands, band_length);
        const int first = band.first;
        global const Range *parts = ranges + band.first_range;
        Cursor cursor = {.number = range_for(sites, parts, inner, bands, first, weight)};
        cursor.rest = parts[cursor.number * inner];
        GALLOP(cursor.rest.first, 1,
               next < cursor.rest.end && is_lower(sites[next], sites[next - 1], first, weight))
        Site site = take_site(&cursor, sites, parts, inner, bands);
        Site coming = take_site(&cursor, sites, parts, inner, bands);
        for (int y = first; y < first + band.count; y++) {
            while (coming.height < INFINITY && is_lower(coming, site, y, weight))
                site = coming, coming = take_site(&cursor, sites, parts, inner, bands);
            squares[band.column + y * inner] = value_at(site, y, weight);
            if (NOTES_NEAREST) nearest[band.column + y * inner] = site.at;
        }
    }
}
