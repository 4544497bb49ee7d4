/* The element that an index names along an axis which starts at `base` and is not empty. It follows
 * resolve.cl. Holes: NAME; STORED and COMPUTED, the dtype's types; HALF, 1 for float16. */
COMPUTED NAME(global Fault *fault, global const STORED *source, long base, long stride, long length,
              long index) {
    long at = base + stride * min(pick_resolve(fault, index, length), length - 1);
#if HALF
    return vload_half(at, (global const half *)source);
#else
    return source[at];
#endif
}
