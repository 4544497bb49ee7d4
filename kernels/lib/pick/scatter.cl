/* Writes to a position from 0 along an axis that starts at `base`, unless the position is past its end or
 * equals `next`. Holes: NAME; STORED and COMPUTED, the dtype's types; HALF, 1 for float16. */
void NAME(global STORED *target, long base, long stride, long length, long position, long next,
          COMPUTED value) {
    if (position == length || position == next) return;
#if HALF
    vstore_half(value, base + stride * position, (global half *)target);
#else
    target[base + stride * position] = value;
#endif
}
