/* What the distributions share, and the exponential one. It follows random_log and random_exp. */
#include <clua/random.h>

#define RANDOM_INLINE static inline __attribute__((always_inline))

/* A sampler keeps at least two in three of its attempts, so this bound is only met with a bad parameter. */
enum { RANDOM_ATTEMPTS = 255 };

/* Four words for one of an element's attempts, from 0 to RANDOM_ATTEMPTS. An index has 56 bits. */
RANDOM_INLINE clua_philox random_attempt(ulong seed, ulong stream, ulong index, uint attempt) {
    return clua_philox_mix(index, index >> 32 | attempt << 24, stream, stream >> 32, seed, seed >> 32);
}

/* Uniform, above 0 and up to 1. */
RANDOM_INLINE float random_fraction(uint bits) {
    return fma((float)bits, 0x1p-32f, 0x1p-33f);
}

/* -log(u). Near 1, u has lost digits which its complement still has, so small results get those back. */
RANDOM_INLINE float random_wait32(uint bits) {
    const float u = random_fraction(bits);
    return (random_fraction(~bits) - (1 - u)) - random_log(u);
}

RANDOM_INLINE float random_exponential32(ulong seed, ulong stream, ulong index) {
    return random_wait32(random_bits32(seed, stream, index));
}

#ifdef cl_khr_fp64
RANDOM_INLINE double random_wait64(ulong bits) {
    return -log(((long)(bits >> 12) + 0.5) * 0x1p-52);
}

RANDOM_INLINE double random_exponential64(ulong seed, ulong stream, ulong index) {
    return random_wait64(random_bits64(seed, stream, index));
}
#endif
