/* tanh of a float, to 2.7 ulp. A CPU's compiler vectorises a loop that calls this, as it does not one that
 * calls the built-in. With FP_CONTRACT off, vector and scalar code give the same bits. It is fast only where
 * fma is an instruction. */

/* tanh(x) = m / (m + 2), where m = exp(2x) - 1 = 2^n (exp(r) - 1) + (2^n - 1), which does not cancel near 0.
 */
static inline __attribute__((always_inline)) float clua_tanh(float x) {
    const uint sign = as_uint(x) & 0x80000000;
    const float size = as_float(as_uint(x) ^ sign);
    /* From 10 on the result is 1. NaN passes through. */
    const float twice = 2.0f * (size > 10.0f ? 10.0f : size);

    /* Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
    const float shifted = fma(twice, 0x1.715476p0f, 0x1.8p23f);
    const float n = shifted - 0x1.8p23f, power = as_float((as_uint(shifted) + 127) << 23);
    /* The first part of ln 2 is short enough for an exact product. */
    const float r = fma(n, -0x1.7f7d1cp-20f, fma(n, -0x1.62e4p-1f, twice));

    /* Minimax for exp(r) - 1 and |r| <= ln 2 / 2, with a relative error of 2^-26. */
    const float r2 = r * r;
    const float high = fma(r2, 0x1.6b9c72p-10f, fma(r, 0x1.122546p-7f, 0x1.5556f2p-5f));
    const float near_zero = fma(r2, fma(r2, high, fma(r, 0x1.5554b4p-3f, 0x1.fffffep-2f)), r);

    const float m = fma(power, near_zero, power - 1.0f);
    return as_float(as_uint(m / (m + 2.0f)) | sign);
}
