/* The minimum along the last axis, for many channels, by van Herk's method. That axis is cut into segments as
 * long as the window, so each window is the end of one segment and the start of the next. A work-item takes
 * one segment of up to PIECE channels, BLOCK positions at a time. It comes after keys.cl, with 2 axes.
 * Holes: PIECE, 1 on a GPU; BLOCK. */
typedef struct {
    global const Bits *restrict input; /* at position 0 */
    global Bits *restrict output;      /* at the segment's start */
    const Window *window;
    INDEX corner; /* where the segment's first window begins */
    int channels;
    Order order;
    Bits outside;
} Segment;

#define FOR_CHANNELS(c, segment) for (int c = 0; c < (PIECE > 1 ? (segment).channels : 1); c++)

/* Lowers `least` to the keys at a place from the corner. A window that reaches past the first repeat of the
 * axis holds all of it, so any of its positions will do there. */
static inline void lower(Key *restrict least, Segment segment, INDEX place) {
    const INDEX length = segment.window->length[X],
                repeat = length - (segment.window->mode[X] == BORDER_MIRROR);
    const INDEX position =
        nearby_source(segment.window, X, clamp(segment.corner + place, -repeat, length - 1 + repeat));
    global const Bits *from = segment.input + max(position, (INDEX)0) * (INDEX)segment.window->channels;
    FOR_CHANNELS (c, segment) {
        const Bits bits = from[c];
        const Key key = key_of(position < 0 ? segment.outside : bits, segment.order);
        least[c] = LESSER(least[c], key);
    }
}

static inline global Bits *output_at(Segment segment, INDEX place) {
    return segment.output + place * (INDEX)segment.window->channels;
}

/* Leaves in each block's first output the least key from the next block to the segment's end. */
static inline void note_ends(Segment segment, int size, int count) {
    Key least[PIECE];
    FOR_CHANNELS (c, segment) least[c] = LAST_KEY;
    for (int block = (size - 1) / BLOCK * BLOCK; block > 0; block -= BLOCK) {
        FOR_UNROLLED (k, BLOCK) lower(least, segment, min(block + k, size - 1));
        if (block - BLOCK < count)
            FOR_CHANNELS (c, segment) output_at(segment, block - BLOCK)[c] = least[c];
    }
}

static inline void finish(Segment segment, int size, int count) {
    Key behind[PIECE], ahead[PIECE], least[BLOCK][PIECE];
    FOR_CHANNELS (c, segment) ahead[c] = LAST_KEY;
    for (int block = 0; block < count; block += BLOCK) {
        FOR_CHANNELS (c, segment)
            behind[c] = block + BLOCK < size ? (Key)output_at(segment, block)[c] : LAST_KEY;
        FOR_UNROLLED (k, BLOCK) {
            lower(behind, segment, min(block + BLOCK - 1 - k, size - 1));
            FOR_CHANNELS (c, segment) least[BLOCK - 1 - k][c] = behind[c];
        }
        FOR_UNROLLED (k, BLOCK) {
            lower(ahead, segment, min(block + k, count - 1) + size - 1);
            FOR_CHANNELS (c, segment) least[k][c] = LESSER(least[k][c], ahead[c]);
        }
        FOR_UNROLLED (k, BLOCK) {
            if (block + k < count)
                FOR_CHANNELS (c, segment)
                    output_at(segment, block + k)[c] = bits_of(least[k][c], segment.order);
        }
    }
}

kernel void minimum_along_columns(global Bits *restrict output, global const Bits *restrict input, long start,
                                  Window window, Order order, Bits outside) {
    const Row row = row_of(&window);
    const int size = window.size[X];
    INDEX number = get_global_id(0);
    const INDEX channel = take_digit(&number, pieces_of(row.channels, PIECE)) * PIECE;
    const INDEX first = take_digit(&number, pieces_of(row.width, size)) * size;
    if (number >= count_rows(&window)) return;

    const INDEX at = number * row.length + channel;
    const Segment segment = {input + start + at,
                             output + at + first * row.channels,
                             &window,
                             first - window.centre[X],
                             min(row.channels - channel, (INDEX)PIECE),
                             order,
                             outside};
    const int count = min(row.width - first, (INDEX)size);
    note_ends(segment, size, count);
    finish(segment, size, count);
}
