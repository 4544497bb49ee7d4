/* The bin from 0 that holds a value, or -1. A bin includes its left edge, and the last also its right.
 * Holes: NAME; EDGE, the type in which values meet edges. */
int NAME(global const EDGE *edges, int bins, EDGE x) {
    int bin = 0;
    for (int left = bins; left > 1; left -= left / 2) bin += edges[bin + left / 2] <= x ? left / 2 : 0;
    return x >= edges[0] && x <= edges[bins] ? bin : -1;
}
