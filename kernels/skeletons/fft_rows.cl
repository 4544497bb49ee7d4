/* Fourier transforms of real rows on a GPU, in one pass over memory.
 *
 * A row of 2 * HALF real numbers is transformed as HALF complex ones, and the spectra of its even and its odd
 * elements are then told apart by their symmetry. A group takes ROWS rows through Stockham's passes: its
 * items do the butterflies in registers, and exchange the results through local memory.
 *
 * Holes: REAL; HALF; ROWS; GROUP, with at most 16 complex numbers for each item; PASSES, a PASS(done, radix)
 * for each, where `done` is the product of the radices before it; TO_REAL; ALIGNED, if the input is aligned
 * for complex numbers. */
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

typedef struct {
    global const REAL *input;
    global Complex *output;
    global const Complex *roots; /* exp(-2 pi i k / (2 * HALF)) */
    local Complex *held;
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

/* Turns transforms of length `done` into ones that are `radix` times as long. */
INLINE void pass(Batch batch, int done, int radix) {
    const uint spacing = HALF / radix, butterflies = ROWS * spacing,
               turns = (butterflies + GROUP - 1) / GROUP;
    const bool ends_in_memory = TO_REAL && done * radix == HALF;
    Complex values[16 + 7];
    FOR_UNROLLED (t, turns) {
        uint number = min(t * GROUP + (uint)get_local_id(0), butterflies - 1);
        uint row = number / spacing, first = number % spacing;
        FOR_UNROLLED (j, radix)
            values[t * radix + j] = done == 1 ? load(batch, row, first + j * spacing)
                                              : batch.held[SLOT(row * HALF + first + j * spacing)];
    }
    if (done > 1 && !ends_in_memory) barrier(CLK_LOCAL_MEM_FENCE);
    FOR_UNROLLED (t, turns) {
        uint number = t * GROUP + get_local_id(0), k = number % done, first = (number - k) * radix + k;
        if (number >= (ends_in_memory ? batch.rows * spacing : butterflies)) continue;
        Complex *own = values + t * radix;
        if (done > 1) twiddle(own, radix, batch.roots, k * (2 * spacing / done));
        if (radix % 2 == 0)
            butterfly_of_twos(own, radix);
        else
            butterfly_of_odd(own, radix, batch.roots);
        FOR_UNROLLED (j, radix) {
            if (ends_in_memory)
                batch.output[first + j * done] = conjugate(own[j]) * ((REAL)1 / (2 * HALF));
            else
                batch.held[SLOT(first + j * done)] = own[j];
        }
    }
    if (!ends_in_memory) barrier(CLK_LOCAL_MEM_FENCE);
}

/* An item takes frequencies k and HALF - k together. */
INLINE void store_spectra(Batch batch) {
    const uint pairs = HALF / 2 + 1;
    FOR_UNROLLED (t, (ROWS * pairs + GROUP - 1) / GROUP) {
        uint number = t * GROUP + get_local_id(0), row = number / pairs, k = number % pairs;
        if (row >= batch.rows) continue;
        Complex ahead = batch.held[SLOT(row * HALF + k)] * (REAL)0.5f, root = batch.roots[k];
        Complex behind = batch.held[SLOT(row * HALF + (k ? HALF - k : 0))] * (REAL)0.5f;
        global Complex *spectrum = batch.output + row * (HALF + 1);
        spectrum[k] = untangle(ahead, behind, root);
        spectrum[HALF - k] = untangle(behind, ahead, -conjugate(root));
    }
}

#define PASS(done, radix) pass(batch, done, radix);

kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
fft(global const REAL *restrict input, global Complex *restrict output, global const Complex *restrict roots,
    long offset, long rows, long length, long inner, long kind) {
    local Complex held[SLOT(ROWS * HALF)];
    long first = (long)get_group_id(0) * ROWS;
    Batch batch = {input + offset + first * 2 * (HALF + TO_REAL), output + first * (HALF + !TO_REAL), roots,
                   held, min(rows - first, (long)ROWS)};
    PASSES
    if (!TO_REAL) store_spectra(batch);
}
