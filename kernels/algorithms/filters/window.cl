/* What every filter's kernel starts with: the shape of an array, and of the window that slides over it. It
 * comes after lib/ndimage/border.cl.
 *
 * Holes:
 *   AXES    how many the array counts as having, apart from its channels
 *   INDEX   a signed type that holds twice the size of the extended array
 *   TEAM    how many neighbouring work-items share a stretch of a row: a warp, or 1 on a CPU
 *   LANES   of a vector: 16 on a CPU, else 1 */

#if LANES == 1
#define VECTOR(type) type
#define LOAD(from) (*(from))
#define STORE(value, to) (*(to) = (value))
#else
#define VECTOR(type) JOIN(type, LANES)
#define LOAD(from) VECTOR(vload)(0, from)
#define STORE(value, to) VECTOR(vstore)(value, 0, to)
#endif
#define CONVERT(type, vector) JOIN(convert_, VECTOR(type))(vector)

/* The last axis and the channels make up a row. lua/clua/ndimage/window.lua packs it. */
typedef struct {
    long length[AXES];
    long size[AXES];
    long centre[AXES]; /* the place in the window of the element itself */
    long mode[AXES];
    long channels;
} Window;

enum { X = AXES - 1, Y = AXES - 2 };

static inline INDEX pieces_of(INDEX length, INDEX piece) {
    return (length + piece - 1) / piece;
}

/* Takes the last digit off a number whose digits have bases of their own. */
static inline INDEX take_digit(INDEX *number, INDEX base) {
    const INDEX digit = *number % base;
    *number /= base;
    return digit;
}

static inline INDEX count_rows(const Window *window) {
    INDEX rows = 1;
    FOR_UNROLLED (axis, X) rows *= (INDEX)window->length[axis];
    return rows;
}

/* The length of an axis with all that the window reaches beyond its ends. */
static inline INDEX extended_length(const Window *window, int axis) {
    return window->length[axis] + window->size[axis] - 1;
}

typedef struct {
    INDEX width, channels, length;
    int mode;
} Row;

static inline Row row_of(const Window *window) {
    const Row row = {window->length[X], window->channels, window->length[X] * window->channels,
                     window->mode[X]};
    return row;
}

/* The element of a row that has the value for any place along it, or -1 where that is the constant. */
static inline INDEX source_in_row(Row row, INDEX at) {
    if (at >= 0 && at < row.length) return at;
    if (row.channels == 1) return border_source(at, row.width, row.mode);
    const INDEX column = (at < 0 ? at - row.channels + 1 : at) / row.channels;
    const INDEX source = border_source(column, row.width, row.mode);
    return source < 0 ? -1 : at + (source - column) * row.channels;
}

/* `border_source` without a branch, for positions up to the first repeat of the extension. */
static inline INDEX nearby_source(const Window *window, int axis, INDEX position) {
    const INDEX length = window->length[axis];
    const int mode = window->mode[axis];
    const INDEX slope = mode <= BORDER_MIRROR ? -1 : mode == BORDER_GRID_WRAP;
    const INDEX before =
        mode == BORDER_GRID_WRAP ? length : -(mode == BORDER_REFLECT || mode == BORDER_GRID_CONSTANT);
    const INDEX after = mode == BORDER_GRID_CONSTANT ? -1
                        : mode == BORDER_GRID_WRAP   ? -length
                                                     : (1 - slope) * (length - 1) + (mode == BORDER_REFLECT);
    const INDEX beyond = slope * position + (position < 0 ? before : after);
    return position >= 0 && position < length ? position : beyond;
}
