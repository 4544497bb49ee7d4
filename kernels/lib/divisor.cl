/* Division of a position. In 32 bits it is a multiplication and a shift. */
typedef struct {
    FlatIndex length;
    uint multiplier, shift;
} Divisor;

RUN_INLINE FlatIndex quotient_of(FlatIndex position, Divisor divisor) {
    if (sizeof position == 8) return position / divisor.length;
    return (ulong)(uint)position * divisor.multiplier >> divisor.shift;
}

RUN_INLINE FlatIndex remainder_of(FlatIndex position, Divisor divisor) {
    return position - quotient_of(position, divisor) * divisor.length;
}

RUN_INLINE FlatIndex steps_to_multiple(FlatIndex position, Divisor divisor) {
    return divisor.length - remainder_of(position, divisor);
}
