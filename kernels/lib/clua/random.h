/* Random numbers from Philox4x32-10 (Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1,
 * 2, 3", 2011). There is no state: a value depends only on (seed, stream, index), for an index below 2^56.
 *
 *     philox4x32_10(counter, key)               the algorithm itself, on uint4 and uint2
 *     random_bits32     random_bits64           uint, ulong
 *     random_uniform32  random_uniform64        float, double, in [0, 1)
 *     random_normal32   random_normal64         float, double, with mean 0 and variance 1
 *     random_below(seed, stream, index, bound)  ulong, unbiased; a bound of 0 stands for 2^64
 *
 * They all read the same bits, so give each use a stream of its own. Element `index` of the array that
 * `cl.random.generator(seed)` makes first is from stream 0, that of the second from stream 1, and so on.
 *
 * Four neighbouring indices share one Philox block, which a compiler then computes once. The 32-bit functions
 * have no branches, vector types or library calls, so that a CPU's compiler can vectorise loops over them. */
#ifndef CLUA_RANDOM_H
#define CLUA_RANDOM_H

#define CLUA_RANDOM static inline __attribute__((always_inline))

/* A block of four words, as two pairs. */
typedef struct {
    uint first_low, first_high, second_low, second_high;
} clua_philox;

CLUA_RANDOM clua_philox clua_philox_mix(uint c0, uint c1, uint c2, uint c3, uint k0, uint k1) {
#pragma unroll
    for (int pass = 0; pass < 10; pass++) {
        ulong p0 = (ulong)c0 * 0xD2511F53u, p1 = (ulong)c2 * 0xCD9E8D57u;
        c0 = (uint)(p1 >> 32) ^ c1 ^ k0;
        c1 = (uint)p1;
        c2 = (uint)(p0 >> 32) ^ c3 ^ k1;
        c3 = (uint)p0;
        k0 += 0x9E3779B9u;
        k1 += 0xBB67AE85u;
    }
    return (clua_philox){c0, c1, c2, c3};
}

CLUA_RANDOM uint4 philox4x32_10(uint4 counter, uint2 key) {
    clua_philox block = clua_philox_mix(counter.x, counter.y, counter.z, counter.w, key.x, key.y);
    return (uint4)(block.first_low, block.first_high, block.second_low, block.second_high);
}

/* Words 2 * pair and 2 * pair + 1 of the stream. */
CLUA_RANDOM void clua_philox_pair(ulong seed, ulong stream, ulong pair, uint *low, uint *high) {
    clua_philox block = clua_philox_mix(pair >> 1, pair >> 33, stream, stream >> 32, seed, seed >> 32);
    *low = (uint)pair & 1 ? block.second_low : block.first_low;
    *high = (uint)pair & 1 ? block.second_high : block.first_high;
}

CLUA_RANDOM uint random_bits32(ulong seed, ulong stream, ulong index) {
    uint low, high;
    clua_philox_pair(seed, stream, index >> 1, &low, &high);
    return (uint)index & 1 ? high : low;
}

CLUA_RANDOM ulong random_bits64(ulong seed, ulong stream, ulong index) {
    uint low, high;
    clua_philox_pair(seed, stream, index, &low, &high);
    return (ulong)high << 32 | low;
}

/* Lemire's method: the high half of bits * bound, drawn again if the low half is among the few values that
 * would favour some results. Later attempts come from beyond the last index. */
CLUA_RANDOM ulong random_below(ulong seed, ulong stream, ulong index, ulong bound) {
    ulong bits = random_bits64(seed, stream, index);
    while (bits * bound < bound && bits * bound < -bound % bound) {
        index += 1UL << 56;
        bits = random_bits64(seed, stream, index);
    }
    return bound ? mul_hi(bits, bound) : bits;
}

CLUA_RANDOM float random_uniform32(ulong seed, ulong stream, ulong index) {
    return (int)(random_bits32(seed, stream, index) >> 8) * 0x1p-24f;
}

#ifdef __NV_CL_C_VERSION
/* NVIDIA's approximate instructions are within 2^-21 on these ranges, and save a third of the work. That
 * error is absolute, so near 1 the logarithm is a series. */
CLUA_RANDOM float clua_radius(float u) {
    float log2_u, radius, gap = 1 - u;
    asm("lg2.approx.ftz.f32 %0, %1;" : "=f"(log2_u) : "f"(u));
    float square = gap < 0x1p-6f ? gap * fma(gap, fma(gap, 2.0f / 3, 1.0f), 2.0f) : log2_u * (-2 * M_LN2_F);
    asm("sqrt.approx.ftz.f32 %0, %1;" : "=f"(radius) : "f"(square));
    return radius;
}

CLUA_RANDOM float clua_circle(int angle, bool cosine) {
    float radians = angle * (0x1p-31f * M_PI_F);
    return cosine ? native_cos(radians) : native_sin(radians);
}
#else
/* sqrt(-2 log(u)) for a normal float u, taken as 2^exponent * (1 + m) with 1 + m between sqrt(1/2) and
 * sqrt(2). The polynomial is a minimax fit with a relative error of 1.7e-7. */
CLUA_RANDOM float clua_radius(float u) {
    int exponent = (as_int(u) - as_int(M_SQRT1_2_F)) & ~0x7FFFFF;
    float m = as_float(as_int(u) - exponent) - 1;
    float sum = fma(m, 0.20213768f, -0.3244515f);
    sum = fma(m, sum, 0.34501663f);
    sum = fma(m, sum, -0.3980033f);
    sum = fma(m, sum, 0.49939817f);
    sum = fma(m, sum, -0.6667012f);
    sum = fma(m, sum, 1.0000073f);
    sum = fma(m, sum, -1.9999999f);
    return sqrt(fma((float)exponent, -0x1p-22f * M_LN2_F, m * sum));
}

/* The sine or cosine of an angle of which 2^32 is a full turn. Both are sin(pi t) for some t from -1/2 to
 * 1/2, where the polynomial is a minimax fit with a relative error of 5.3e-9. */
CLUA_RANDOM float clua_circle(int angle, bool cosine) {
    float halves = angle * 0x1p-31f, size = fabs(halves);
    float folded = size > 0.5f ? (halves > 0 ? 1 : -1) - halves : halves;
    float t = cosine ? 0.5f - size : folded, square = t * t;
    float sum = fma(square, 0.07756051f, -0.5982422f);
    sum = fma(square, sum, 2.5500698f);
    sum = fma(square, sum, -5.16771f);
    return fma(square, sum, 3.1415927f) * t;
}
#endif

/* Box and Muller's method: a pair of words is a radius and an angle, and the two indices that share it take
 * the sine and the cosine. */
CLUA_RANDOM float random_normal32(ulong seed, ulong stream, ulong index) {
    uint radial, angular;
    clua_philox_pair(seed, stream, index >> 1, &radial, &angular);
    return clua_radius(fma((float)radial, 0x1p-32f, 0x1p-33f)) *
           clua_circle(as_int(angular), (uint)index & 1);
}

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

CLUA_RANDOM double random_uniform64(ulong seed, ulong stream, ulong index) {
    return (long)(random_bits64(seed, stream, index) >> 11) * 0x1p-53;
}

CLUA_RANDOM double random_normal64(ulong seed, ulong stream, ulong index) {
    double radius = sqrt(-2 * log(1 - random_uniform64(seed, stream, index & ~1UL)));
    double turn = 2 * random_uniform64(seed, stream, index | 1);
    return radius * sinpi(index & 1 ? turn + 0.5 : turn);
}
#endif

#undef CLUA_RANDOM

#endif
