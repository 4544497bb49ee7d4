/* The gamma distribution, by Marsaglia and Tsang's method: d (1 + t)^3, where t is a normal x over
 * 3 sqrt(d). It follows draws.cl. Holes: NAME; REAL, and its BITS. */
#ifndef RANDOM_GAMMA_LOSS
#define RANDOM_GAMMA_LOSS
/* Minus the logarithm of the chance to keep x. Its first three powers of t cancel, so a small t needs the
 * series. */
RANDOM_INLINE float random_gamma_loss(float x, float t) {
    const float series = fma(t, fma(t, fma(t, fma(t, 1.0f / 8, -1.0f / 7), 1.0f / 6), -1.0f / 5), 1.0f / 4);
    const float whole = t * fma(t, fma(t, 1.0f / 3, -0.5f), 1) - random_log(1 + t);
    return x * x * (1.0f / 3) * (fabs(t) < 0.125f ? t * t * series : whole / (t * t));
}
#endif

static inline REAL NAME(ulong seed, ulong stream, ulong index, REAL k) {
    const REAL d = (k < 1 ? k + 1 : k) - (REAL)1 / 3, c = 1 / (3 * sqrt(d));
    REAL t = 0;
#pragma unroll 1
    for (uint attempt = 0; attempt < RANDOM_ATTEMPTS; attempt++) {
        const clua_philox bits = random_attempt(seed, stream, index, attempt);
#if BITS == 64
        const double radius = sqrt(2 * random_wait64(upsample(bits.first_high, bits.first_low)));
        const double x = radius * sinpi((bits.second_low + 0.5) * 0x1p-31);
#else
        const float x = clua_radius(random_fraction(bits.first_low)) * clua_circle(bits.second_low, false);
#endif
        t = c * x;
        const float square = x * x;
        if (random_fraction(bits.second_high) < fma(-0.0331f * square, square, 1)) break;
        if (t > -1 && random_gamma_loss(x, t) < random_wait32(bits.second_high)) break;
    }
    /* Each form would lose digits on the other's side. */
    const REAL value = t < -0.25f ? d * (1 + t) * (1 + t) * (1 + t) : d + d * (t * (3 + t * (3 + t)));
    if (k >= 1) return value;

    /* A draw for k + 1, times u^(1 / k), is one for k. */
    const clua_philox bits = random_attempt(seed, stream, index, RANDOM_ATTEMPTS);
#if BITS == 64
    return value * exp(-random_wait64(upsample(bits.first_high, bits.first_low)) / fabs(k));
#else
    return value * random_exp(-random_wait32(bits.first_low) / fabs(k));
#endif
}
