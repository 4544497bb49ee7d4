/* Samples a spline on a grid: at every combination of the coordinates `zs`, `ys` and `xs`. It comes after
 * kernels/lib/ndimage/taps.cl.
 *
 * The source has the shape (any, depth, height, width, inner). An item goes STEPS along z with WIDTH columns
 * of the result, and keeps what it has interpolated in the last planes, so that each is done once.
 *
 * Holes: those of taps.cl; STORED; VALUE; STEPS; WIDTH; HAS_ROWS, else the height is 1 and `ys` is not read;
 * HAS_CONSTANT_TAPS, for the mode in which a neighbour can be the constant. */

#define TAPS (ORDER + 1)
#define ROW_TAPS (HAS_ROWS ? TAPS : 1)
#if WIDTH <= 4
#define FOR_COLUMNS(c) FOR_UNROLLED (c, WIDTH)
#else
#define FOR_COLUMNS(c) for (int c = 0; c < WIDTH; c++)
#endif

typedef struct {
    POSITION first, sources[TAPS];
    WEIGHT weights[TAPS];
    int is_inside;
} Taps;

/* The offsets are within a plane, and negative for the constant. */
typedef struct {
    POSITION target[WIDTH], base[WIDTH], y_offsets[ROW_TAPS][WIDTH], x_offsets[TAPS][WIDTH];
    WEIGHT y_weights[ROW_TAPS][WIDTH], x_weights[TAPS][WIDTH];
    int is_inside[WIDTH];
} Columns;

static inline Taps taps_at(COORDINATE at, POSITION length, int mode) {
    Taps taps;
    taps.is_inside = FIND_TAPS(at, length, mode, &taps.first, taps.sources, taps.weights);
    return taps;
}

static inline VALUE in_plane(global const STORED *plane, const Columns *columns, int c, VALUE outside) {
    VALUE sum = 0;
    FOR_UNROLLED (j, ROW_TAPS) {
        const POSITION y = columns->y_offsets[j][c];
        VALUE row = 0;
        FOR_UNROLLED (k, TAPS) {
            const POSITION x = columns->x_offsets[k][c];
            const bool is_constant = HAS_CONSTANT_TAPS && (x | y) < 0;
            row +=
                columns->x_weights[k][c] * (is_constant ? outside : (VALUE)plane[columns->base[c] + y + x]);
        }
        sum += columns->y_weights[j][c] * row;
    }
    return sum;
}

kernel void stretch(global VALUE *result, global const STORED *source, global const COORDINATE *zs,
                    global const COORDINATE *ys, global const COORDINATE *xs, POSITION depth, POSITION height,
                    POSITION width, POSITION new_depth, POSITION new_height, POSITION new_width,
                    POSITION inner, POSITION column_count, int mode, VALUE outside) {
    const POSITION area = height * width * inner, new_area = new_height * new_width * inner;
    const POSITION span = get_local_size(0) * WIDTH, blocks = (column_count - 1) / span + 1;
    const POSITION group = get_group_id(0), first_z = group / blocks * STEPS;
    const POSITION first_column = group % blocks * span + get_local_id(0);
    const int steps = min(new_depth - first_z, (POSITION)STEPS);

    local Taps along_z[STEPS];
    for (int step = get_local_id(0); step < steps; step += get_local_size(0))
        along_z[step] = taps_at(zs[first_z + step], depth, mode);
    barrier(CLK_LOCAL_MEM_FENCE);

    Columns columns;
    FOR_COLUMNS (c) {
        const POSITION column = first_column + c * get_local_size(0), valid = min(column, column_count - 1);
        const POSITION outer = valid / new_area, place = valid % new_area, pixel = place / inner;
        const Taps y = HAS_ROWS ? taps_at(ys[pixel / new_width], height, mode) : (Taps){0, {0}, {1}, true};
        const Taps x = taps_at(xs[pixel % new_width], width, mode);
        columns.target[c] = column == valid ? (outer * new_depth + first_z) * new_area + place : -1;
        columns.base[c] = outer * depth * area + place % inner;
        columns.is_inside[c] = x.is_inside && y.is_inside;
        FOR_UNROLLED (k, ROW_TAPS)
            columns.y_offsets[k][c] = y.sources[k] * width * inner, columns.y_weights[k][c] = y.weights[k];
        FOR_UNROLLED (k, TAPS)
            columns.x_offsets[k][c] = x.sources[k] * inner, columns.x_weights[k][c] = x.weights[k];
    }

    VALUE planes[TAPS][WIDTH] = {0};
    for (int step = 0; step < steps; step++) {
        local const Taps *z = along_z + step;
        const POSITION advance = step ? z->first - z[-1].first : TAPS;
        for (int fresh = advance < 0 || advance > TAPS ? 0 : TAPS - advance; fresh < TAPS; fresh++) {
            const POSITION plane = z->sources[fresh];
            FOR_COLUMNS (c) {
                FOR_UNROLLED (k, ORDER) planes[k][c] = planes[k + 1][c];
                planes[ORDER][c] = HAS_CONSTANT_TAPS && plane < 0
                                       ? outside
                                       : in_plane(source + plane * area, &columns, c, outside);
            }
        }
        FOR_COLUMNS (c) {
            VALUE sum = 0;
            FOR_UNROLLED (k, TAPS) sum += z->weights[k] * planes[k][c];
            if (columns.target[c] < 0) continue;
            result[columns.target[c] + step * new_area] =
                z->is_inside && columns.is_inside[c] ? sum : outside;
        }
    }
}
