/* Adds atomically at a position from 0 along an axis that starts at `base`, unless the position is past its
 * end. Holes: NAME; STORED and COMPUTED, the dtype's types; PART, the type of a real or imaginary part, and
 * PARTS, how many there are; BITS, an unsigned type of that size; one of ADD_INTEGERS, ADD_BY_PTX and
 * ADD_BY_EXCHANGE; WIDE, 1 where a part has 64 bits. */
#if WIDE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define ATOMIC(name) atom_##name
#else
#define ATOMIC(name) atomic_##name
#endif

void NAME(global STORED *target, long base, long stride, long length, long position, COMPUTED value) {
    if (position == length) return;
    union {
        COMPUTED whole;
        PART parts[PARTS];
    } added = {value};
    for (int k = 0; k < PARTS; k++) {
        global BITS *to = (global BITS *)(target + base + stride * position) + k;
#if defined ADD_INTEGERS
        ATOMIC(add)(to, (BITS)added.parts[k]);
#elif defined ADD_BY_PTX && WIDE
        __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(to), "d"(added.parts[k]));
#elif defined ADD_BY_PTX
        __asm__ volatile("red.global.add.f32 [%0], %1;" ::"l"(to), "f"(added.parts[k]));
#else
        for (BITS seen = 0, was = 1; seen != was;) {
            union {
                BITS bits;
                PART part;
            } sum = {was = seen};
            sum.part += added.parts[k];
            seen = ATOMIC(cmpxchg)(to, was, sum.bits);
        }
#endif
    }
}

#undef ATOMIC
