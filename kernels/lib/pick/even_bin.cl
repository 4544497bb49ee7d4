/* The same as bin.cl for evenly spaced edges from `low` to `high`. Arithmetic finds the value's position in
 * bins, to within `margin`, which is less than a half; so only the nearest edge can be in doubt.
 *
 * Holes: NAME; EDGE, the type in which values meet edges; REAL, the float type of the arithmetic; CPU, 1
 * where a load costs less than a branch. */
int NAME(global const EDGE *edges, int bins, EDGE low, EDGE high, REAL origin, REAL scale, float margin,
         EDGE x) {
    /* Adding this leaves the nearest integer in the low bits, at less cost than a conversion. */
    const float rounder = 0x1.8p23f;
    float position = ((REAL)x - origin) * scale, rounded = position + rounder;
    float beyond = position - (rounded - rounder);
    uint nearest = as_uint(rounded) - as_uint(rounder), last = bins - 1;
    nearest = nearest < (uint)bins ? nearest : bins;
    bool in_doubt = CPU || beyond * beyond <= margin * margin, inside = x >= low && x <= high;
    uint bin = nearest - (in_doubt ? x < edges[nearest] : beyond < 0);
    return inside ? (bin < last ? bin : last) : -1;
}
