/* Where a position beyond either end of an axis finds its value. Positions inside skip the division. */
RUN_INLINE bool border_holds(FlatIndex position, FlatIndex length) {
    return sizeof position == 8 ? (ulong)position < (ulong)length : (uint)position < (uint)length;
}

/* Outside, the value is not used, and any place will do. */
RUN_INLINE FlatIndex border_fill(FlatIndex position, FlatIndex length) {
    return border_holds(position, length) ? position : 0;
}

RUN_INLINE FlatIndex border_edge(FlatIndex position, FlatIndex length) {
    return position < 0 ? 0 : position < length ? position : length - 1;
}

RUN_INLINE FlatIndex border_wrap_once(FlatIndex position, FlatIndex length) {
    return position + (position < 0 ? length : position < length ? 0 : -length);
}

RUN_INLINE FlatIndex border_wrap(FlatIndex position, FlatIndex length) {
    return border_holds(position, length) ? position : border_wrap_once(position % length, length);
}

RUN_INLINE FlatIndex border_symmetric(FlatIndex position, FlatIndex length) {
    position = border_wrap(position, 2 * length);
    return position < length ? position : 2 * length - 1 - position;
}

RUN_INLINE FlatIndex border_reflect(FlatIndex position, FlatIndex length) {
    position = border_wrap(position, length > 1 ? 2 * length - 2 : 1);
    return position < length ? position : 2 * length - 2 - position;
}

/* For how many positions from this one the place steps by one, and stays on the same side of the border. */
RUN_INLINE FlatIndex border_steps(FlatIndex position, FlatIndex length) {
    return border_holds(position, length) ? length - position : 1;
}

RUN_INLINE FlatIndex border_fill_steps(FlatIndex position, FlatIndex length) {
    return position < 0 && -position < length ? -position : length - border_fill(position, length);
}
