/* The element at a row-major position that is known to be in range.
 * Holes: NAME; STORED and COMPUTED, the dtype's types; HALF, 1 for float16. */
COMPUTED NAME(global const STORED *source, long position) {
#if HALF
    return vload_half(position, (global const half *)source);
#else
    return source[position];
#endif
}
