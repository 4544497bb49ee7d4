/* log of a float, to 0.9 ulp. A CPU's compiler vectorises a loop that calls this, as it does not one that
 * calls the built-in. With FP_CONTRACT off, vector and scalar code give the same bits. It is fast only where
 * fma is an instruction. */

/* log(x) = n ln 2 + log(1 + f), where 1 + f lies between sqrt(1/2) and sqrt(2). */
static inline __attribute__((always_inline)) float clua_log(float x) {
    const bool subnormal = x < 0x1p-126f;
    const uint root_half = 0x3f3504f3, above = as_uint(x * (subnormal ? 0x1p23f : 1.0f)) - root_half;
    const float n = (as_int(above) >> 23) - (subnormal ? 23 : 0);
    const float f = as_float((above & 0x7fffff) + root_half) - 1.0f;

    /* Minimax, with a relative error of 2^-27. Pairs of terms make the chain of dependent steps short. */
    const float f2 = f * f;
    float p = fma(f2, -0x1.38138ep-4f, fma(f, 0x1.0875p-3f, -0x1.0f5208p-3f));
    p = fma(f2, p, fma(f, 0x1.226c84p-3f, -0x1.5423e8p-3f));
    p = fma(f2, p, fma(f, 0x1.99a41cp-3f, -0x1.000438p-2f));
    p = fma(f, fma(f, p, 0x1.55555p-2f), -0x1.fffff8p-2f);

    /* The first part of ln 2 is short enough for an exact product. */
    const float result = fma(n, 0x1.62e4p-1f, f + fma(f2, p, n * 0x1.7f7d1cp-20f));
    const float special = x == 0 ? -INFINITY : x < 0 ? NAN : x;
    return (x > 0) & (x < INFINITY) ? result : special;
}
