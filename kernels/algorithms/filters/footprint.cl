/* Walking a footprint over an array that `extend` has made, where every neighbour is at a fixed distance and
 * there are no borders. That array has LANES elements to spare at its end. It comes after window.cl. */

/* Neighbours in a row along the last axis. `tap` numbers the first among all the places of the window. */
typedef struct {
    long offset, count, tap;
} Run;

#define FOR_RUNS(run, runs, run_count) for (global const Run *run = runs; run < runs + run_count; run++)

/* Where the window of a row's first element begins. */
static inline INDEX corner_of_row(const Window *window, INDEX number) {
    INDEX corner = 0, stride = extended_length(window, X) * (INDEX)window->channels;
    FOR_UNROLLED (k, X) {
        const int axis = X - 1 - k;
        corner += (axis ? take_digit(&number, window->length[axis]) : number) * stride;
        stride *= extended_length(window, axis);
    }
    return corner;
}

/* The vector of the output that a work-item computes, of which `count` lanes exist. */
typedef struct {
    INDEX at, corner;
    int count;
} Spot;

static inline Spot own_spot(const Window *window) {
    const INDEX length = row_of(window).length;
    INDEX number = get_global_id(0);
    const INDEX first = take_digit(&number, pieces_of(length, LANES)) * LANES;
    const Spot spot = {number * length + first, corner_of_row(window, number) + first,
                       number < count_rows(window) ? min(length - first, (INDEX)LANES) : 0};
    return spot;
}
