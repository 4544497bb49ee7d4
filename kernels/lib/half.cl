/* float16 is stored as bits and computed as float, rounded after every operation. Written in integer
 * arithmetic, because that vectorises on a CPU and needs no extension. NVIDIA's devices have instructions for
 * it. */

#ifdef CLUA_INLINE_PTX
static inline float half_from_bits(ushort bits) {
    float value;
    asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
}

static inline ushort half_to_bits(float x) {
    ushort bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}
#else
static inline float half_from_bits(ushort bits) {
    const uint magnitude = bits & 0x7fffu;
    const float value = magnitude >= 0x7c00 ? as_float(magnitude << 13 | 0x7f800000)
                        : magnitude < 0x400 ? magnitude * 0x1p-24f
                                            : as_float((magnitude << 13) + (112 << 23));
    return as_float(as_uint(value) | (bits & 0x8000u) << 16);
}

/* Rounds to nearest even. Adding one half leaves a subnormal result in a float's last bits. */
static inline ushort half_to_bits(float x) {
    const uint magnitude = as_uint(x) & 0x7fffffff;
    const uint bits = magnitude > 0x7f800000    ? 0x7e00
                      : magnitude >= 0x477ff000 ? 0x7c00
                      : magnitude < 0x38800000
                          ? as_uint(as_float(magnitude) + 0.5f) - as_uint(0.5f)
                          : (magnitude - (112 << 23) + 0xfff + (magnitude >> 13 & 1)) >> 13;
    return bits | (as_uint(x) >> 16 & 0x8000);
}
#endif

static inline float round_to_half(float x) {
    return half_from_bits(half_to_bits(x));
}

#ifdef cl_khr_fp64
/* A float that rounds to the same half as `x` does: what the first rounding loses stays as an odd last bit.
 */
static inline float double_to_half(double x) {
    const float nearest = x;
    if (nearest == x || x != x) return nearest;
    return as_float((as_uint(nearest) - (fabs((double)nearest) > fabs(x))) | 1);
}
#endif
