/* sin and cos of any float, to 2 ulp. A CPU's compiler vectorises a loop that calls these, as it does not one
 * that calls the built-ins. With FP_CONTRACT off, vector and scalar code give the same bits. */

/* An angle of at least 1/2, given by its bits, in quarter turns modulo 4: fixed point, with 62 bits of
 * fraction. The exponent picks the 96 bits of 2 / pi that matter, since those above make whole turns. */
static inline __attribute__((always_inline)) ulong clua_quarter_turns(uint bits) {
    /* The last exponent goes into the mantissa, which leaves 128 places for the window. */
    const bool last = bits >> 23 > 253;
    const uint place = last ? 0 : 253 - (bits >> 23), shift = place & 31;
    const ulong mantissa = ((bits & 0x7fffff) | 0x800000) << last;

    /* The words of 2^197 * 2 / pi, lowest first. Selects vectorise better than a table. */
    const bool by_two = place & 64, by_one = place & 32;
    const uint a0 = by_two ? 0xa69bb81bu : 0x8872083fu;
    const uint a1 = by_two ? 0x84eafa3eu : 0x6c52b327u;
    const uint a2 = by_two ? 0xc882a53fu : 0xa69bb81bu;
    const uint a3 = by_two ? 0x5f306dc9u : 0x84eafa3eu;
    const uint a4 = by_two ? 0x00000014u : 0xc882a53fu;
    const uint b0 = by_one ? a1 : a0, b1 = by_one ? a2 : a1, b2 = by_one ? a3 : a2, b3 = by_one ? a4 : a3;
    const uint low = b0 >> shift | b1 << 1 << (31 - shift);
    const uint middle = b1 >> shift | b2 << 1 << (31 - shift);
    const uint high = b2 >> shift | b3 << 1 << (31 - shift);
    return (mantissa * high << 32) + mantissa * middle + (mantissa * low >> 32);
}

/* fraction / 2^64 of a quarter turn, in radians. The product is made in integers and converted in three exact
 * parts, so an angle near a multiple of pi / 2 keeps its digits. */
static inline __attribute__((always_inline)) float clua_radians(ulong fraction) {
    const ulong quarter_pi = 0xc90fdaa2u;
    const ulong angle = (fraction >> 32) * quarter_pi + ((fraction & 0xffffffffu) * quarter_pi >> 32);
    const int high = angle >> 42, middle = angle >> 21 & 0x1fffff, low = angle & 0x1fffff;
    return high * 0x1p-21f + (middle * 0x1p-42f + low * 0x1p-63f);
}

/* sin(|x| + quarters * pi / 2). */
static inline __attribute__((always_inline)) float clua_shifted_sin(float x, uint quarters) {
    const uint bits = as_uint(x) & 0x7fffffff;
    const bool small = as_float(bits) < 0x1.921fb6p-1f;
    const ulong turns = clua_quarter_turns(bits);

    /* r is the distance to the nearest multiple of pi / 2, which may lie above. */
    const ulong above = -(turns >> 61 & 1);
    const float r = small ? as_float(bits) : clua_radians(turns << 2 ^ above);
    const uint eighths = 2 * quarters + (small ? 0 : (uint)(turns >> 61));

    /* Minimax for r <= pi / 4, with relative errors of 2^-27 and 2^-32. */
    const float r2 = r * r;
    const float sine = r + r * r2 * (-0x1.555546p-3f + r2 * (0x1.110778p-7f + r2 * -0x1.995406p-13f));
    const float cosine =
        1.0f + r2 * (-0.5f + r2 * (0x1.55554ap-5f + r2 * (-0x1.6c0c28p-10f + r2 * 0x1.99e80cp-16f)));

    const float result = as_float(as_uint((eighths + 1) & 2 ? cosine : sine) | (eighths & 4) << 29);
    return bits < 0x7f800000 ? result : NAN;
}

static inline __attribute__((always_inline)) float clua_sin(float x) {
    return as_float(as_uint(clua_shifted_sin(x, 0)) ^ (as_uint(x) & 0x80000000));
}

static inline __attribute__((always_inline)) float clua_cos(float x) {
    return clua_shifted_sin(x, 1);
}
