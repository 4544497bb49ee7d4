/* exp of a float, to 1.1 ulp. A CPU's compiler vectorises a loop that calls this, as it does not one that
 * calls the built-in. With FP_CONTRACT off, vector and scalar code give the same bits. It is fast only where
 * fma is an instruction. */

/* exp(x) = 2^n exp(r), where n is the whole number nearest to x / ln 2. */
static inline __attribute__((always_inline)) float clua_exp(float x) {
    /* Past these the result is 0 or infinite anyway. NaN passes through. */
    x = x < -104.0f ? -104.0f : x;
    x = x > 89.0f ? 89.0f : x;

    /* Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the low bits. */
    const float shifted = fma(x, 0x1.715476p0f, 0x1.8p23f);
    const float n = shifted - 0x1.8p23f;
    /* The first part of ln 2 is short enough for an exact product. */
    const float r = fma(n, -0x1.7f7d1cp-20f, fma(n, -0x1.62e4p-1f, x));

    /* Minimax for |r| <= ln 2 / 2, with a relative error of 2^-28. */
    const float r2 = r * r;
    const float high = fma(r2, 0x1.6a4f88p-10f, fma(r, 0x1.123988p-7f, 0x1.5558aep-5f));
    const float near_one = 1.0f + fma(r2, fma(r2, high, fma(r, 0x1.555492p-3f, 0x1.fffffcp-2f)), r);

    /* 2^n may not be a float. As two factors, only the last product rounds, overflows or underflows. */
    const uint exponents = as_uint(shifted) - as_uint(0x1.8p23f) + 2 * 127, first = exponents >> 1;
    return near_one * as_float(first << 23) * as_float((exponents - first) << 23);
}
