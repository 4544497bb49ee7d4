/* Grey erosion or dilation by a structure that is not flat. It comes after footprint.cl.
 *
 * As in SciPy, the first neighbour meets its height in floating point, and the others in their own type,
 * where integers wrap.
 *
 * Holes:
 *   INPUT, OUTPUT      the types of the elements
 *   HEIGHT             the float type of the heights
 *   SUM                INPUT, but unsigned if that is an integer
 *   AS_SUM, AS_OUTPUT  WHOLE for an integer type, else PLAIN
 *   DILATES            1 to add the heights and keep the greatest, 0 to subtract them and keep the least
 *   WORST              the value that any other beats */
#define PLAIN(x) (x)
#define WHOLE(x) ((x) < 0 ? (ulong)(long)(x) : (ulong)(x))
#define BEATS(a, b) (DILATES ? (a) > (b) : (a) < (b))

/* A dilation's window is the structure's mirror image. */
static HEIGHT height_at(global const HEIGHT *heights, int size, int tap) {
    return DILATES ? heights[size - 1 - tap] : -heights[tap];
}

kernel void grey_morphology(global OUTPUT *restrict output, global const INPUT *restrict extended,
                            Window window, global const Run *restrict runs, long run_count,
                            global const HEIGHT *restrict heights, long size) {
    const Spot spot = own_spot(&window);
    if (spot.count == 0) return;
    extended += spot.corner;
    VECTOR(INPUT) best = (INPUT)WORST;
    FOR_RUNS (run, runs, run_count) {
        for (int k = run == runs; k < run->count; k++) {
            const SUM height = AS_SUM(height_at(heights, size, run->tap + k));
            const VECTOR(INPUT) sum =
                CONVERT(INPUT, CONVERT(SUM, LOAD(extended + run->offset + k * window.channels)) + height);
            best = BEATS(sum, best) ? sum : best;
        }
    }
    INPUT others[LANES];
    STORE(best, others);
    for (int lane = 0; lane < spot.count; lane++) {
        const HEIGHT first = extended[runs->offset + lane] + height_at(heights, size, runs->tap);
        const bool has_others = run_count > 1 || runs->count > 1;
        output[spot.at + lane] = has_others && BEATS(others[lane], first) ? (OUTPUT)AS_OUTPUT(others[lane])
                                                                          : (OUTPUT)AS_OUTPUT(first);
    }
}
