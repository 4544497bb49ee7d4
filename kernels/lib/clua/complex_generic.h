/* The body of <clua/complex.h>, which includes it once for each precision. Its holes, undefined again at the
 * end, are the types clua_real and clua_complex, CLUA_C(name) for a function's name, CLUA_LIMIT(name) for
 * FLT_name or DBL_name, and CLUA_MATH(name) for M_name. Every literal is exact in both precisions. */
#ifndef CLUA_C
#error "include <clua/complex.h> instead"
#endif

#define CLUA_EXTENT(z) fmax(fabs((z).x), fabs((z).y))
#define CLUA_TIMES_I(z) (clua_complex)(-(z).y, (z).x)
#define CLUA_OVER_I(z) (clua_complex)((z).y, -(z).x)

/* Past this, 1 is nothing beside a number. */
#define CLUA_VAST (1 / CLUA_LIMIT(EPSILON))

/* Past this, exp(-x) is nothing beside exp(x). */
#define CLUA_STEEP 20

static inline clua_complex CLUA_C(conj)(clua_complex z) {
    return (clua_complex)(z.x, -z.y);
}

/* hypot is slow, and needed only where the squares overflow or lose digits. */
static inline clua_real CLUA_C(abs)(clua_complex z) {
    clua_real squared = z.x * z.x + z.y * z.y;
    if (squared >= CLUA_LIMIT(MIN) * CLUA_VAST && squared <= CLUA_LIMIT(MAX)) return sqrt(squared);
    return hypot(z.x, z.y);
}

static inline clua_real CLUA_C(angle)(clua_complex z) {
    return atan2(z.y, z.x);
}

static inline clua_complex CLUA_C(multiply)(clua_complex z, clua_complex w) {
    return (clua_complex)(z.x * w.x - z.y * w.y, z.x * w.y + z.y * w.x);
}

/* A power of 4 that moves z away from both ends of the range, so that sums of its parts neither overflow nor
 * lose digits. It is 1 for nearly every z. */
static inline clua_real CLUA_C(headroom_)(clua_complex z) {
    clua_real extent = CLUA_EXTENT(z);
    if (extent > CLUA_LIMIT(MAX) / 4) return 0.25f;
    return extent < CLUA_LIMIT(MIN) * CLUA_VAST ? CLUA_VAST * CLUA_VAST : 1;
}

/* Smith's method, which never squares a part. */
static inline clua_complex CLUA_C(divide)(clua_complex z, clua_complex w) {
    if (w.x == 0 && w.y == 0) return z / fabs(w);
    clua_real z_scale = CLUA_C(headroom_)(z), w_scale = CLUA_C(headroom_)(w);
    z *= z_scale;
    w *= w_scale;
    if (fabs(w.x) < fabs(w.y)) {
        z = CLUA_OVER_I(z);
        w = CLUA_OVER_I(w);
    }
    clua_real slope = w.y / w.x;
    return (clua_complex)(z.x + z.y * slope, z.y - z.x * slope) / (w.x + w.y * slope) * (w_scale / z_scale);
}

static inline clua_complex CLUA_C(reciprocal)(clua_complex z) {
    return CLUA_C(divide)((clua_complex)(1, 0), z);
}

static inline clua_complex CLUA_C(sign)(clua_complex z) {
    if (z.x == 0 && z.y == 0) return (clua_complex)(0, 0);
    if (isinf(z.x) && !isinf(z.y)) return (clua_complex)(sign(z.x), 0);
    if (isinf(z.y) && !isinf(z.x)) return (clua_complex)(0, sign(z.y));
    z *= CLUA_C(headroom_)(z);
    return z / CLUA_C(abs)(z);
}

static inline clua_complex CLUA_C(sqrt)(clua_complex z) {
    if (z.x == 0 && z.y == 0) return (clua_complex)(0, z.y);
    if (isinf(z.y)) return (clua_complex)(INFINITY, z.y);
    clua_real scale = CLUA_C(headroom_)(z);
    clua_real large = isinf(z.x) ? fabs(z.x) : sqrt((fabs(z.x) * scale + CLUA_C(abs)(z * scale)) / 2);
    large /= sqrt(scale);
    clua_real small = fabs(z.y) / (2 * large);
    clua_complex root = z.x >= 0 ? (clua_complex)(large, small) : (clua_complex)(small, large);
    return signbit(z.y) ? CLUA_C(conj)(root) : root; /* Mesa gets copysign wrong here */
}

static inline clua_complex CLUA_C(rsqrt)(clua_complex z) {
    return CLUA_C(reciprocal)(CLUA_C(sqrt)(z));
}

/* factor * exp(z). A large exponential is applied in halves, as it can overflow where the result does not. */
static inline clua_complex CLUA_C(scaled_exp_)(clua_complex z, clua_real factor) {
    if (isinf(z.x) && !isfinite(z.y)) return z.x < 0 ? (clua_complex)(0, 0) : (clua_complex)(z.x, NAN);
    bool halved = z.x > CLUA_STEEP;
    clua_real first = exp(halved ? z.x / 2 : z.x), second = halved ? first : 1;
    first *= factor;
    return (clua_complex)(cos(z.y) * first * second, z.y == 0 ? z.y : sin(z.y) * first * second);
}

static inline clua_complex CLUA_C(exp)(clua_complex z) {
    return CLUA_C(scaled_exp_)(z, 1);
}

/* The whole part of the exponent is applied exactly. */
static inline clua_complex CLUA_C(exp2)(clua_complex z) {
    clua_real whole = fabs(z.x) < 4096 ? rint(z.x) : 0;
    return ldexp(CLUA_C(exp)((clua_complex)(z.x - whole, z.y) * CLUA_MATH(LN2)), (int)whole);
}

static inline clua_complex CLUA_C(expm1)(clua_complex z) {
    clua_complex power = CLUA_C(exp)(z);
    clua_real chord = sin(z.y / 2);
    return (clua_complex)(fabs(z.x) < 1 ? expm1(z.x) * cos(z.y) - 2 * chord * chord : power.x - 1, power.y);
}

/* log(abs(z)), which near the unit circle is found from abs(z)^2 - 1. */
static inline clua_real CLUA_C(log_abs_)(clua_complex z) {
    clua_real scale = CLUA_C(headroom_)(z), length = CLUA_C(abs)(z * scale);
    if (!(length > 0.75f && length < 1.5f)) return log(length) - log(scale);
    clua_real large = CLUA_EXTENT(z), small = fmin(fabs(z.x), fabs(z.y));
    return log1p((large - 1) * (large + 1) + small * small) / 2;
}

static inline clua_complex CLUA_C(log)(clua_complex z) {
    return (clua_complex)(CLUA_C(log_abs_)(z), CLUA_C(angle)(z));
}

static inline clua_complex CLUA_C(log2)(clua_complex z) {
    return CLUA_C(log)(z) * CLUA_MATH(LOG2E);
}

static inline clua_complex CLUA_C(log10)(clua_complex z) {
    return CLUA_C(log)(z) * CLUA_MATH(LOG10E);
}

static inline clua_complex CLUA_C(log1p)(clua_complex z) {
    clua_complex result = CLUA_C(log)((clua_complex)(1 + z.x, z.y));
    if (CLUA_EXTENT(z) < 0.5f) result.x = log1p(z.x * (2 + z.x) + z.y * z.y) / 2;
    return result;
}

/* By repeated squaring, so that small powers of whole numbers are exact. */
static inline clua_complex CLUA_C(whole_power_)(clua_complex z, uint exponent) {
    for (; exponent % 2 == 0; exponent /= 2) z = CLUA_C(multiply)(z, z);
    clua_complex product = z;
    while (exponent /= 2) {
        z = CLUA_C(multiply)(z, z);
        if (exponent % 2) product = CLUA_C(multiply)(product, z);
    }
    return product;
}

static inline clua_complex CLUA_C(pow)(clua_complex z, clua_complex w) {
    if (w.x == 0 && w.y == 0) return (clua_complex)(1, 0);
    if (z.x == 0 && z.y == 0) return w.x > 0 ? (clua_complex)(0, 0) : (clua_complex)(NAN, NAN);
    if (w.y != 0 || w.x != rint(w.x) || fabs(w.x) >= 100)
        return CLUA_C(exp)(CLUA_C(multiply)(w, CLUA_C(log)(z)));
    return CLUA_C(whole_power_)(w.x < 0 ? CLUA_C(reciprocal)(z) : z, (uint)fabs(w.x));
}

static inline clua_complex CLUA_C(sinh)(clua_complex z) {
    if (fabs(z.x) > CLUA_STEEP)
        return CLUA_C(scaled_exp_)((clua_complex)(fabs(z.x), z.y), 0.5f) * (clua_complex)(sign(z.x), 1);
    if (z.x == 0 && !isfinite(z.y)) return (clua_complex)(z.x, NAN);
    return (clua_complex)(sinh(z.x) * cos(z.y), z.y == 0 ? z.y : cosh(z.x) * sin(z.y));
}

static inline clua_complex CLUA_C(cosh)(clua_complex z) {
    if (fabs(z.x) > CLUA_STEEP)
        return CLUA_C(scaled_exp_)((clua_complex)(fabs(z.x), z.y), 0.5f) * (clua_complex)(1, sign(z.x));
    if (z.x == 0 && !isfinite(z.y)) return (clua_complex)(NAN, 0);
    return (clua_complex)(cosh(z.x) * cos(z.y), z.y == 0 && isnan(z.x) ? z.y : sinh(z.x) * sin(z.y));
}

/* Kahan's formulas, here and in the inverse functions, subtract no nearly equal numbers. */
static inline clua_complex CLUA_C(tanh)(clua_complex z) {
    if (isinf(z.x) && !isfinite(z.y)) return (clua_complex)(sign(z.x), 0);
    if (isnan(z.x) && z.y == 0) return z;
    clua_real tangent = tan(z.y), secant2 = 1 + tangent * tangent;
    if (fabs(z.x) > CLUA_STEEP && isfinite(z.y))
        return (clua_complex)(sign(z.x), 4 * tangent / secant2 * exp(-2 * fabs(z.x)));
    clua_real rise = sinh(z.x);
    return (clua_complex)(secant2 * sqrt(1 + rise * rise) * rise, tangent) / (1 + secant2 * rise * rise);
}

static inline clua_complex CLUA_C(sin)(clua_complex z) {
    clua_complex turned = CLUA_C(sinh)(CLUA_TIMES_I(z));
    return CLUA_OVER_I(turned);
}

static inline clua_complex CLUA_C(cos)(clua_complex z) {
    return CLUA_C(cosh)(CLUA_TIMES_I(z));
}

static inline clua_complex CLUA_C(tan)(clua_complex z) {
    clua_complex turned = CLUA_C(tanh)(CLUA_TIMES_I(z));
    return CLUA_OVER_I(turned);
}

static inline clua_complex CLUA_C(asin)(clua_complex z) {
    if (CLUA_EXTENT(z) > CLUA_VAST)
        return (clua_complex)(atan2(z.x, fabs(z.y)), copysign(CLUA_C(log_abs_)(z) + CLUA_MATH(LN2), z.y));
    if (z.x == 0) return (clua_complex)(z.x, asinh(z.y));
    clua_complex below = CLUA_C(sqrt)((clua_complex)(1 - z.x, -z.y));
    clua_complex above = CLUA_C(sqrt)((clua_complex)(1 + z.x, z.y));
    return (clua_complex)(atan2(z.x, below.x * above.x - below.y * above.y),
                          asinh(below.x * above.y - below.y * above.x));
}

static inline clua_complex CLUA_C(acos)(clua_complex z) {
    if (CLUA_EXTENT(z) > CLUA_VAST)
        return (clua_complex)(atan2(fabs(z.y), z.x), -copysign(CLUA_C(log_abs_)(z) + CLUA_MATH(LN2), z.y));
    if (z.x == 0) return (clua_complex)(CLUA_MATH(PI_2), -asinh(z.y));
    clua_complex below = CLUA_C(sqrt)((clua_complex)(1 - z.x, -z.y));
    clua_complex above = CLUA_C(sqrt)((clua_complex)(1 + z.x, z.y));
    return (clua_complex)(2 * atan2(below.x, above.x), asinh(above.x * below.y - above.y * below.x));
}

static inline clua_complex CLUA_C(asinh)(clua_complex z) {
    return CLUA_C(asin)(z.yx).yx;
}

static inline clua_complex CLUA_C(acosh)(clua_complex z) {
    clua_complex turned = CLUA_C(acos)(z);
    return (clua_complex)(fabs(turned.y), copysign(turned.x, z.y));
}

static inline clua_complex CLUA_C(atanh)(clua_complex z) {
    if (isinf(z.x) || isinf(z.y) || CLUA_EXTENT(z) > CLUA_VAST) {
        clua_real inverse = isinf(z.x) || isinf(z.y) ? 0 : CLUA_C(reciprocal)(z).x;
        return (clua_complex)(copysign(inverse, z.x), isnan(z.y) ? z.y : copysign(CLUA_MATH(PI_2), z.y));
    }
    if (z.x == 0) return (clua_complex)(z.x, atan(z.y));
    clua_real across = fabs(z.x), gap = 1 - across;
    if (gap == 0 && fabs(z.y) < CLUA_LIMIT(EPSILON))
        return (clua_complex)(z.x * (CLUA_MATH(LN2) - log(fabs(z.y))) / 2, sign(z.y) * CLUA_MATH(PI_4));
    return (clua_complex)(copysign(log1p(4 * across / (gap * gap + z.y * z.y)) / 4, z.x),
                          atan2(2 * z.y, gap * (1 + across) - z.y * z.y) / 2);
}

static inline clua_complex CLUA_C(atan)(clua_complex z) {
    return CLUA_C(atanh)(z.yx).yx;
}

#undef CLUA_STEEP
#undef CLUA_VAST
#undef CLUA_OVER_I
#undef CLUA_TIMES_I
#undef CLUA_EXTENT
#undef CLUA_MATH
#undef CLUA_LIMIT
#undef CLUA_C
#undef clua_complex
#undef clua_real
