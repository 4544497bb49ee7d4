/* Fourier transforms of real rows on a GPU, in one pass over memory.
 *
 * A row of 2 * HALF real numbers is transformed as HALF complex ones, and the spectra of its even and its odd
 * elements are then told apart by their symmetry. A group takes ROWS rows through Stockham's passes: its
 * items do the butterflies in registers, and exchange the results through local memory.
 *
 * Holes: REAL; HALF; ROWS; GROUP, with at most 32 complex numbers for each item; PARTS, 2 if local memory has
 * room only for the real or the imaginary parts at a time, else 1; FIRST_RADIX; PASSES, a PASS(done, radix,
 * next) for each, where `done` is the product of the radices before it, and the last has a `next` of 1;
 * TO_REAL; ALIGNED, if the input is aligned for complex numbers. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define PAIR_OF(type) PASTE(type, 2)
#define INLINE static inline __attribute__((always_inline))
#define FOR_UNROLLED(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

typedef PAIR_OF(REAL) Complex;

/* A gap after every 16 keeps the first pass's strided writes out of each other's banks. */
#define SLOT(index) ((index) + (index) / 16)

#define MOST_VALUES (32 + 6) /* an item's share, rounded up to whole butterflies */
#define PAIRS (HALF / 2 + 1) /* of frequencies k and HALF - k */

#if PARTS == 1
typedef Complex Part;
#define PART(value, part) (value)
#define SET_PART(value, part, to) ((value) = (to))
#else
typedef REAL Part;
#define PART(value, part) ((part) ? (value).y : (value).x)
#define SET_PART(value, part, to) ((value) = (part) ? (Complex)((value).x, to) : (Complex)(to, (value).y))
#endif

typedef struct {
    global const REAL *input;
    global Complex *output;
    global const Complex *roots; /* exp(-2 pi i k / (2 * HALF)) */
    local Part *held;
    uint rows;
} Batch;

INLINE Complex times(Complex a, Complex b) {
    return (Complex)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

INLINE Complex conjugate(Complex a) {
    return (Complex)(a.x, -a.y);
}

/* `a` times exp(-2 pi i sixteenths / 16), for up to 7 of them. */
INLINE Complex turn(Complex a, int sixteenths) {
    const REAL near = 0.92387953251128675613, middle = 0.70710678118654752440, far = 0.38268343236508977173;
    if (sixteenths >= 4) a = (Complex)(a.y, -a.x);
    switch (sixteenths % 4) {
    case 1: return times(a, (Complex)(near, -far));
    case 2: return (Complex)(a.x + a.y, a.y - a.x) * middle;
    case 3: return times(a, (Complex)(far, -near));
    default: return a;
    }
}

/* The transform of 2, 4, 8 or 16 values. */
INLINE void butterfly_of_twos(Complex *values, int radix) {
    FOR_UNROLLED (stage, 4) {
        int done = 1 << stage;
        if (done >= radix) continue;
        Complex next[16];
        FOR_UNROLLED (j, radix / 2) {
            int k = j % done;
            Complex turned = turn(values[j + radix / 2], k * 8 / done);
            next[2 * j - k] = values[j] + turned;
            next[2 * j - k + done] = values[j] - turned;
        }
        FOR_UNROLLED (j, radix) values[j] = next[j];
    }
}

/* The transform of 3, 5 or 7 values. Frequencies k and -k share their products. */
INLINE void butterfly_of_odd(Complex *values, int radix, global const Complex *roots) {
    Complex next[7];
    FOR_UNROLLED (k, radix / 2 + 1) {
        Complex even = values[0], odd = 0;
        FOR_UNROLLED (step, radix / 2) {
            int j = step + 1;
            Complex root = k ? roots[j * k % radix * (2 * HALF / radix)] : (Complex)(1, 0);
            even += root.x * (values[j] + values[radix - j]);
            if (k) odd += root.y * (values[j] - values[radix - j]);
        }
        next[k] = even + (Complex)(-odd.y, odd.x);
        if (k) next[radix - k] = even - (Complex)(-odd.y, odd.x);
    }
    FOR_UNROLLED (j, radix) values[j] = next[j];
}

/* Multiplies value j by root number `j * step`. Two roots are loaded, and the rest are a few products away.
 */
INLINE void twiddle(Complex *values, int radix, global const Complex *roots, uint step) {
    Complex powers[16];
    FOR_UNROLLED (before, radix - 1) {
        int j = before + 1, part = j % 4 == 0 ? 4 : j < 4 ? 1 : j % 4;
        powers[j] = j == part ? roots[j * step] : times(powers[j - part], powers[part]);
        values[j] = times(values[j], powers[j]);
    }
}

/* Twice frequency k of a real row, from frequencies k and HALF - k of its complex form. Between conjugates it
 * also leads back. */
INLINE Complex untangle(Complex ahead, Complex behind, Complex root) {
    Complex even = ahead + conjugate(behind), odd = times(ahead - conjugate(behind), root);
    return (Complex)(even.x + odd.y, even.y - odd.x);
}

/* Element k of the complex row whose forward transform is wanted. */
INLINE Complex load(Batch batch, uint row, uint k) {
    row = min(row, batch.rows - 1);
#if TO_REAL
    global const Complex *spectrum = (global const Complex *)batch.input + row * (HALF + 1);
    Complex ahead = spectrum[k], behind = spectrum[HALF - k];
    if (k == 0) ahead.y = behind.y = 0;
    return untangle(conjugate(ahead), conjugate(behind), batch.roots[k]);
#elif ALIGNED
    return ((global const Complex *)batch.input)[row * HALF + k];
#else
    return vload2(row * HALF + k, batch.input);
#endif
}

/* How many butterflies, or pairs, an item has if a row has `count`. */
#define TURNS(count) ((ROWS * (count) + GROUP - 1) / GROUP)

/* The row of the one that it has in that turn, and its number there. Those past the last repeat it. */
INLINE uint2 share_of(int turn, uint count) {
    uint number = min(turn * GROUP + (uint)get_local_id(0), ROWS * count - 1);
    return (uint2)(number / count, number % count);
}

INLINE bool has_share(int turn, uint count, uint rows) {
    return turn * GROUP + (uint)get_local_id(0) < rows * count;
}

INLINE void load_values(Batch batch, Complex *values, int radix) {
    FOR_UNROLLED (t, TURNS(HALF / radix)) {
        uint2 share = share_of(t, HALF / radix);
        FOR_UNROLLED (j, radix) values[t * radix + j] = load(batch, share.x, share.y + j * (HALF / radix));
    }
}

/* Turns transforms of length `done` into ones that are `radix` times as long. */
INLINE void transform_values(Batch batch, Complex *values, int done, int radix) {
    FOR_UNROLLED (t, TURNS(HALF / radix)) {
        uint k = share_of(t, HALF / radix).y % done;
        if (done > 1) twiddle(values + t * radix, radix, batch.roots, k * (2 * HALF / radix / done));
        if (radix % 2 == 0)
            butterfly_of_twos(values + t * radix, radix);
        else
            butterfly_of_odd(values + t * radix, radix, batch.roots);
    }
}

/* Puts each result in its place, which after the last pass to real numbers is in the output. */
INLINE void put_values(Batch batch, const Complex *values, int part, int done, int radix, bool is_output) {
    FOR_UNROLLED (t, TURNS(HALF / radix)) {
        if (!has_share(t, HALF / radix, is_output ? batch.rows : ROWS)) continue;
        uint number = t * GROUP + get_local_id(0), k = number % done, first = (number - k) * radix + k;
        FOR_UNROLLED (j, radix) {
            if (is_output)
                batch.output[first + j * done] = conjugate(values[t * radix + j]) * ((REAL)1 / (2 * HALF));
            else
                batch.held[SLOT(first + j * done)] = PART(values[t * radix + j], part);
        }
    }
}

INLINE void take_values(Batch batch, Complex *values, int part, int radix) {
    FOR_UNROLLED (t, TURNS(HALF / radix)) {
        uint2 share = share_of(t, HALF / radix);
        FOR_UNROLLED (j, radix)
            SET_PART(values[t * radix + j], part,
                     batch.held[SLOT(share.x * HALF + share.y + j * (HALF / radix))]);
    }
}

INLINE void take_pairs(Batch batch, Complex *values, int part) {
    FOR_UNROLLED (t, TURNS(PAIRS)) {
        uint2 share = share_of(t, PAIRS);
        SET_PART(values[2 * t], part, batch.held[SLOT(share.x * HALF + share.y)]);
        SET_PART(values[2 * t + 1], part, batch.held[SLOT(share.x * HALF + (share.y ? HALF - share.y : 0))]);
    }
}

INLINE void store_spectra(Batch batch, const Complex *values) {
    FOR_UNROLLED (t, TURNS(PAIRS)) {
        uint2 share = share_of(t, PAIRS);
        Complex ahead = values[2 * t] * (REAL)0.5f, behind = values[2 * t + 1] * (REAL)0.5f,
                root = batch.roots[share.y];
        if (!has_share(t, PAIRS, batch.rows)) continue;
        global Complex *spectrum = batch.output + share.x * (HALF + 1);
        spectrum[share.y] = untangle(ahead, behind, root);
        spectrum[HALF - share.y] = untangle(behind, ahead, -conjugate(root));
    }
}

INLINE void pass(Batch batch, Complex *values, int done, int radix, int next) {
    transform_values(batch, values, done, radix);
    if (TO_REAL && next == 1) {
        put_values(batch, values, 0, done, radix, true);
        return;
    }
    FOR_UNROLLED (part, PARTS) {
        if (done > 1 || part > 0) barrier(CLK_LOCAL_MEM_FENCE);
        put_values(batch, values, part, done, radix, false);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (next > 1)
            take_values(batch, values, part, next);
        else
            take_pairs(batch, values, part);
    }
}

#define PASS(done, radix, next) pass(batch, values, done, radix, next);

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
fft(global const REAL *restrict input, global Complex *restrict output, global const Complex *restrict roots,
    long offset, long rows, long length, long inner, long kind) {
    local Part held[SLOT(ROWS * HALF)];
    long first = (long)get_group_id(0) * ROWS;
    Batch batch = {input + offset + first * 2 * (HALF + TO_REAL), output + first * (HALF + !TO_REAL), roots,
                   held, min(rows - first, (long)ROWS)};
    Complex values[MOST_VALUES];
    load_values(batch, values, FIRST_RADIX);
    PASSES
    if (!TO_REAL) store_spectra(batch, values);
}
