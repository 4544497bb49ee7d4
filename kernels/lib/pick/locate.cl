/* The offset of the element that an index names, along an axis which starts at `base` and is not empty. It
 * follows resolve.cl. */
long pick_locate(global Fault *fault, long base, long stride, long length, long index) {
    return base + stride * min(pick_resolve(fault, index, length), length - 1);
}
