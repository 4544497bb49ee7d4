/* Arithmetic on T, which is real or complex.
 * Holes: REAL, float or double; IS_COMPLEX. */
#pragma OPENCL FP_CONTRACT ON

/* clang-format off */
#if IS_COMPLEX
typedef JOIN(REAL, 2) T;
static inline T from_real(REAL x) { return (T)(x, 0); }
static inline REAL real_part(T z) { return z.x; }
static inline T conjugate(T z) { return (T)(z.x, -z.y); }
static inline T times(T z, T w) { return (T)(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x); }
static inline REAL squared(T z) { return z.x * z.x + z.y * z.y; }
static inline REAL magnitude(T z) { return hypot(z.x, z.y); }
static inline REAL larger_part(T z) { return fmax(fabs(z.x), fabs(z.y)); }
static inline bool is_finite(T z) { return isfinite(z.x) && isfinite(z.y); }
static inline bool is_real(T z) { return z.y == 0; }
#else
typedef REAL T;
static inline T from_real(REAL x) { return x; }
static inline REAL real_part(T z) { return z; }
static inline T conjugate(T z) { return z; }
static inline T times(T z, T w) { return z * w; }
static inline REAL squared(T z) { return z * z; }
static inline REAL magnitude(T z) { return fabs(z); }
static inline REAL larger_part(T z) { return fabs(z); }
static inline bool is_finite(T z) { return isfinite(z); }
static inline bool is_real(T z) { return true; }
#endif
/* clang-format on */

/* A complex divisor is scaled, so that its square stays in range. */
static inline T over(T z, T w) {
#if IS_COMPLEX
    const REAL scale = larger_part(w);
    return times(z, conjugate(w / scale)) / squared(w / scale) / scale;
#else
    return z / w;
#endif
}

static inline bool is_zero(T z) {
    return real_part(z) == 0 && is_real(z);
}
