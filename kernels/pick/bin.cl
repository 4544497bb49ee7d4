/* The bin from 0 that holds a value, or -1. A bin includes its left edge, and the last also its right.
 *
 * Arithmetic guesses the bin. The guess stands if it is within `trusted` of the bin's middle, where rounding
 * cannot matter; otherwise the edges decide.
 *
 * Holes: NAME; EDGE, the type in which values meet edges; REAL, the float type of the guess. */
int NAME(global const EDGE *edges, int bins, EDGE low, EDGE high, REAL origin, REAL scale, REAL trusted,
         EDGE x) {
    if (!(x >= low && x <= high)) return -1;
    REAL guess = ((REAL)x - origin) * scale;
    int bin = (int)guess;
    REAL off_middle = guess - bin - 0.5f;
    if (off_middle * off_middle < trusted * trusted) return bin;

    bin = clamp(bin, 0, bins - 1);
    if (edges[bin] <= x && x < edges[bin + 1]) return bin;
    bin = 0;
    for (int left = bins; left > 1; left -= left / 2) bin += edges[bin + left / 2] <= x ? left / 2 : 0;
    return bin;
}
