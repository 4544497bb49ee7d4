/* One item adds every value at its offset, unless that is negative. On a CPU this outruns atomic operations,
 * each of which waits for its cache line. Hole: T. */

kernel void add_in_turn(global T *target, long first, global const long *offsets, global const T *values,
                        long count) {
    for (long k = 0; k < count; k++)
        if (offsets[k] >= 0) target[first + offsets[k]] += values[k];
}
