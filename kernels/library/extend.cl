/* Where a position beyond either end of an axis finds its value, in each mode of `pad`. Positions inside skip
 * the division, which is slow in 64 bits. */
long extend_wrap(long position, long length) {
    if (position >= 0 && position < length) return position;
    position %= length;
    return position < 0 ? position + length : position;
}

long extend_symmetric(long position, long length) {
    position = extend_wrap(position, 2 * length);
    return min(position, 2 * length - 1 - position);
}

long extend_reflect(long position, long length) {
    long period = max(2 * length - 2, 1L);
    position = extend_wrap(position, period);
    return min(position, period - position);
}

long extend_edge(long position, long length) {
    return clamp(position, 0L, length - 1);
}

/* The same as wrap, for a position from 0 to below twice the length. */
long extend_once(long position, long length) {
    return position < length ? position : position - length;
}
