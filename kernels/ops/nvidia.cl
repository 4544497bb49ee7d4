/* Replacements for library functions that branch on NVIDIA's driver. They lean on the accuracy that its
 * hardware is documented to have. */

/* Within 3 ulp. Near zero the formula would cancel, so a minimax polynomial takes over. */
static inline float nvidia_tanh(float x) {
    float power, share;
    asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(fabs(x) * (2 * M_LOG2E_F)));
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(share) : "f"(power + 1));
    const float far = copysign(fma(share, -2, 1), x), square = x * x;
    float series = fma(-0.0057049864f, square, 0.020639086f);
    series = fma(fma(fma(series, square, -0.053739715f), square, 0.13331442f), square, -0.3333328f);
    const float near = fma(fma(series, square, 0), x, x);
    return fabs(x) < 0.625f ? near : far;
}
