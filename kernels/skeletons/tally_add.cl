/* An atomic addition of each kind of Sum, for tally_gpu.cl.
 *
 * Holes: one of TALLY_UINT, TALLY_ULONG, TALLY_FLOAT and TALLY_DOUBLE; TALLY_ON_CHIP; USE_PTX. The fold may
 * define CLUA_TALLY_GREATEST. */

#if TALLY_ON_CHIP
#define TALLY_SPACE local
#else
#define TALLY_SPACE global
#endif

#ifdef TALLY_DOUBLE
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

/* A plain read races with the atomics, which NVIDIA's devices are known to allow. It saves an exchange. */
#define FIRST_GUESS(Bits, to) (USE_PTX ? *(volatile TALLY_SPACE Bits *)(to) : 0)

#define ADD_BY_EXCHANGE(Bits, Real, exchange, to, value)                                     \
    for (Bits seen = FIRST_GUESS(Bits, to), was = ~seen; seen != was;) {                     \
        was = seen;                                                                          \
        seen = exchange((TALLY_SPACE Bits *)(to), was, as_##Bits(as_##Real(was) + (value))); \
    }

RUN_INLINE void add_atomically(TALLY_SPACE Sum *to, Sum value) {
#if defined CLUA_TALLY_GREATEST
    atomic_max(to, value);
#elif defined TALLY_UINT
    atomic_add(to, value);
#elif defined TALLY_ULONG
    /* Half by half, which needs no extension: whoever makes the low half wrap carries the one. */
    const uint low = value, before = atomic_add((TALLY_SPACE uint *)to, low);
    const uint high = (value >> 32) + (before + low < low);
    if (high) atomic_add((TALLY_SPACE uint *)to + 1, high);
#elif defined TALLY_FLOAT
    ADD_BY_EXCHANGE(uint, float, atomic_cmpxchg, to, value)
#elif USE_PTX && !TALLY_ON_CHIP
    __asm__ volatile("red.global.add.f64 [%0], %1;" ::"l"(to), "d"(value));
#else
    ADD_BY_EXCHANGE(ulong, double, atom_cmpxchg, to, value)
#endif
}
