/* SciPy's ways to extend an axis beyond its ends, numbered as in lua/clua/ndimage/border.lua.
 * Hole: INDEX, a signed type that holds twice the length. */
enum {
    BORDER_REFLECT,
    BORDER_MIRROR,
    BORDER_NEAREST,
    BORDER_GRID_WRAP,
    BORDER_GRID_CONSTANT,
    BORDER_WRAP,    /* only in interpolation, where the two ends are the same point, */
    BORDER_CONSTANT /* and where nothing is interpolated beyond them */
};

/* After how many positions the extension repeats, for the modes in which it does. */
INDEX border_period(INDEX length, int mode) {
    if (mode == BORDER_REFLECT) return 2 * length;
    return mode == BORDER_GRID_WRAP ? length : max(2 * length - 2, (INDEX)1);
}

/* The position inside the axis that has the value for any other, or -1 where that is the constant. */
INDEX border_source(INDEX position, INDEX length, int mode) {
    if (position >= 0 && position < length) return position;
    if (mode == BORDER_GRID_CONSTANT) return -1;
    if (mode == BORDER_NEAREST) return position < 0 ? 0 : length - 1;
    INDEX period = border_period(length, mode);
    if (position < -period || position >= 2 * period) position %= period;
    position += position < 0 ? period : position >= period ? -period : 0;
    return position < length ? position : period - position - (mode == BORDER_REFLECT);
}
