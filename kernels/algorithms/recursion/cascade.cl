/* Runs filters in transposed direct form II, one after another, along the middle axis of a row-major array of
 * shape (outer, length, inner). It comes after transpose.cl and number.cl.
 *
 * Each line is cut into chunks of `count` samples, from sample `first` on, and the chunks are numbered line
 * by line within each place along the axis. An item runs the plain loop over LANES of them, one to each lane
 * of a vector. Their samples come and go through a tile of local memory, so that memory is read in runs.
 *
 * Holes: SECTIONS filters, each of that ORDER, whose coefficients are a row of b and then a; GROUP and SPAN,
 * the samples of a chunk in the tile, both powers of two; LANES, 1, or 16 in a group of one. */
#define STATES (SECTIONS * ORDER)
#define WIDTH (2 * (ORDER + 1))
#define CHUNKS (GROUP * LANES)
#define PITCH (CHUNKS + (GROUP > 1)) /* an odd one keeps a chunk's samples in different banks */

#if LANES == 1
typedef Number Vector;
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#else
typedef JOIN(REAL, 16) Vector;
#define LOAD(from) vload16(0, from)
#define STORE(value, to) vstore16(value, 0, to)
#endif

/* A GPU needs many loads under way at once. */
#if GROUP > 1
#define FOR_MOVES FOR_UNROLLED
#else
#define FOR_MOVES(k, count) for (int k = 0; k < (count); k++)
#endif

typedef struct {
    local Number *samples;     /* [SPAN][PITCH] */
    local const long *origins; /* of each chunk in memory; those past the last repeat it */
    long step, done;
    int chunks, width; /* how much of the tile is in use */
} Tile;

/* The chunk and the sample that an item moves in that turn. Neighbouring items take neighbours in memory:
 * samples of one chunk or, `across` a long inner axis, lines. */
INLINE int2 share_of(int turn, bool across) {
    uint number = turn * GROUP + get_local_id(0);
    return across ? (int2)(number % CHUNKS, number / CHUNKS) : (int2)(number / SPAN, number % SPAN);
}

INLINE long place_of(Tile tile, int2 share) {
    return tile.origins[share.x] + (tile.done + min(share.y, tile.width - 1)) * tile.step;
}

/* A write to local memory would hold up the next load, whose place is read from there, so the loads come
 * first. */
INLINE void move_singly(Tile tile, global const Number *input, global Number *output, bool loads,
                        bool across) {
    for (int first = 0; first < LANES * SPAN; first += SPAN) {
        Number loaded[SPAN];
        if (loads)
            FOR_MOVES (k, SPAN) loaded[k] = input[place_of(tile, share_of(first + k, across))];
        FOR_MOVES (k, SPAN) {
            int2 share = share_of(first + k, across);
            if (loads)
                tile.samples[share.y * PITCH + share.x] = loaded[k];
            else if (share.x < tile.chunks && share.y < tile.width)
                output[place_of(tile, share)] = tile.samples[share.y * PITCH + share.x];
        }
    }
}

#if LANES > 1
/* A whole tile of chunks that each lie together in memory, by 16 samples of each at a time. */
INLINE void move_squares(Tile tile, global const Number *input, global Number *output, bool loads) {
    for (int first = 0; first < SPAN; first += 16) {
        int lowest = tile.step > 0 ? first : first + 15;
        long at = (tile.done + lowest) * tile.step;
        local Number *row = tile.samples + lowest * PITCH;
        Vector square[16];
        FOR_UNROLLED (k, 16)
            square[k] = loads ? LOAD(input + tile.origins[k] + at) : LOAD(row + k * tile.step * PITCH);
        TRANSPOSE(Vector, square)
        FOR_UNROLLED (k, 16) {
            if (loads)
                STORE(square[k], row + k * tile.step * PITCH);
            else if (k < tile.chunks)
                STORE(square[k], output + tile.origins[k] + at);
        }
    }
}

/* Chunks of lines that lie side by side. */
INLINE void move_rows(Tile tile, global const Number *input, global Number *output, bool loads) {
    for (int k = 0; k < tile.width; k++) {
        long at = place_of(tile, (int2)(0, k));
        if (loads)
            STORE(LOAD(input + at), tile.samples + k * PITCH);
        else
            STORE(LOAD(tile.samples + k * PITCH), output + at);
    }
}
#endif

INLINE void move(Tile tile, global const Number *input, global Number *output, bool loads) {
    long inner = abs(tile.step);
#if LANES > 1
    if (inner == 1 && tile.width == SPAN)
        move_squares(tile, input, output, loads);
    else if (tile.origins[0] % inner + LANES <= inner)
        move_rows(tile, input, output, loads);
#else
    if (inner >= 16) move_singly(tile, input, output, loads, true);
#endif
    else
        move_singly(tile, input, output, loads, false);
}

INLINE Vector filter_sample(Vector x, Vector *state, const Number *coefficients) {
    FOR_UNROLLED (section, SECTIONS) {
        const Number *b = coefficients + section * WIDTH, *a = b + ORDER + 1;
        Vector *z = state + section * ORDER, y = TIMES(b[0], x) + z[0];
        FOR_UNROLLED (k, ORDER)
            z[k] = (k + 1 < ORDER ? TIMES(b[k + 1], x) + z[k + 1] : TIMES(b[k + 1], x)) - TIMES(a[k + 1], y);
        x = y;
    }
    return x;
}

/* `starts` and `ends` have a row of STATES for each chunk. Without starts the filters are at rest. */
kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
cascade(global Number *restrict output, global const Number *restrict input,
        global const Number *restrict sections, global const Number *starts, long starts_offset,
        global Number *ends, long ends_offset, uchar has_output, uchar has_starts, uchar has_ends,
        long chunks, long lines, long length, long inner, long first, long count, uchar backwards) {
    local Number samples[SPAN * PITCH];
    local long origins[CHUNKS];
    long group_first = (long)get_group_id(0) * CHUNKS;
    int own = get_local_id(0) * LANES;
    for (int lane = 0; lane < LANES; lane++) {
        long chunk = min(group_first + own + lane, chunks - 1), line = chunk % lines;
        long sample = first + chunk / lines * count;
        origins[own + lane] =
            (line / inner * length + (backwards ? length - 1 - sample : sample)) * inner + line % inner;
    }
    Tile tile = {samples, origins, backwards ? -inner : inner, 0, min(chunks - group_first, (long)CHUNKS)};

    Number coefficients[SECTIONS * WIDTH], parts[LANES];
    Vector state[STATES];
    FOR_UNROLLED (k, SECTIONS * WIDTH) coefficients[k] = sections[k];
    FOR_UNROLLED (k, STATES) {
        for (int lane = 0; lane < LANES; lane++)
            parts[lane] = has_starts && own + lane < tile.chunks
                              ? starts[starts_offset + (group_first + own + lane) * STATES + k]
                              : 0;
        state[k] = LOAD(parts);
    }

    for (; tile.done < count; tile.done += SPAN) {
        tile.width = min(count - tile.done, (long)SPAN);
        barrier(CLK_LOCAL_MEM_FENCE);
        move(tile, input, output, true);
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < tile.width; k++)
            STORE(filter_sample(LOAD(samples + k * PITCH + own), state, coefficients),
                  samples + k * PITCH + own);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (has_output) move(tile, input, output, false);
    }

    FOR_UNROLLED (k, STATES) {
        STORE(state[k], parts);
        for (int lane = 0; has_ends && lane < LANES && own + lane < tile.chunks; lane++)
            ends[ends_offset + (group_first + own + lane) * STATES + k] = parts[lane];
    }
}
