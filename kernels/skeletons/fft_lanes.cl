/* Fourier transforms on a CPU, along the middle axis of a row-major array of shape (outer, n, inner).
 *
 * A work-item takes 16 lines at a time, one to each lane of a vector, so the arithmetic needs no shuffles and
 * one kernel serves every length. It copies them into its scratch, runs Stockham's passes between the two
 * halves of that, and copies them out, so a complex transform may be in place. Work-groups have one item.
 *
 * A real line of even length is transformed as half as many complex numbers. It comes after transpose.cl.
 *
 * DOUBLE: defined for double precision. */
#ifdef DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double Real;
typedef double2 Complex;
typedef double16 Lanes;
#else
typedef float Real;
typedef float2 Complex;
typedef float16 Lanes;
#endif

#define LANES 16

enum { FORWARD, INVERSE, FROM_REAL, TO_REAL };

/* One element of each line. */
typedef struct {
    Lanes re, im;
} Bundle;

static Bundle plus(Bundle a, Bundle b) {
    return (Bundle){a.re + b.re, a.im + b.im};
}

static Bundle minus(Bundle a, Bundle b) {
    return (Bundle){a.re - b.re, a.im - b.im};
}

static Bundle times(Bundle a, Complex w) {
    return (Bundle){a.re * w.x - a.im * w.y, a.re * w.y + a.im * w.x};
}

/* exp(-2 pi i k / n) is `table[k * spread]`. */
typedef struct {
    global const Complex *table;
    int spread;
} Roots;

static Complex root(Roots roots, int k) {
    return roots.table[k * roots.spread];
}

/* Each pass turns transforms of length `done` into ones that are `radix` times as long. Frequency k of the
 * transform number q lies at k * count + q, where `count` is how many there are; here, after the pass. */
static void pass_of_four(global const Bundle *from, global Bundle *to, Roots roots, int done, int count) {
    int quarter = done * count;
    for (int k = 0; k < done; k++, from += 4 * count, to += count) {
        Complex w1 = root(roots, k * count), w2 = root(roots, 2 * k * count), w3 = root(roots, 3 * k * count);
        for (int q = 0; q < count; q++) {
            Bundle a = from[q], b = times(from[q + count], w1);
            Bundle c = times(from[q + 2 * count], w2), d = times(from[q + 3 * count], w3);
            Bundle even = plus(a, c), odd = plus(b, d), straight = minus(a, c);
            Bundle turned = {b.im - d.im, d.re - b.re};
            to[q] = plus(even, odd);
            to[q + quarter] = plus(straight, turned);
            to[q + 2 * quarter] = minus(even, odd);
            to[q + 3 * quarter] = minus(straight, turned);
        }
    }
}

static void pass_of_two(global const Bundle *from, global Bundle *to, Roots roots, int done, int count) {
    for (int k = 0; k < done; k++, from += 2 * count, to += count)
        for (int q = 0; q < count; q++) {
            Bundle a = from[q], b = times(from[q + count], root(roots, k * count));
            to[q] = plus(a, b);
            to[q + done * count] = minus(a, b);
        }
}

static void pass_of_any(global const Bundle *from, global Bundle *to, Roots roots, int done, int count,
                        int radix) {
    int n = done * count * radix;
    for (int k = 0; k < done; k++, from += radix * count)
        for (int q = 0; q < count; q++)
            for (int step = k * count; step < n; step += done * count) {
                Bundle sum = from[q];
                for (int j = 1, turn = step; j < radix; j++, turn += step - (turn + step >= n ? n : 0))
                    sum = plus(sum, times(from[q + j * count], root(roots, turn)));
                to[step + q] = sum;
            }
}

/* Returns the half of the scratch that holds the result. */
static global Bundle *transform(global Bundle *from, global Bundle *to, Roots roots, int n) {
    for (int done = 1, count = n; count > 1;) {
        int radix = count % 4 == 0 ? 4 : 2;
        while (count % radix != 0) radix++;
        count /= radix;
        if (radix == 4)
            pass_of_four(from, to, roots, done, count);
        else if (radix == 2)
            pass_of_two(from, to, roots, done, count);
        else
            pass_of_any(from, to, roots, done, count, radix);
        done *= radix;
        global Bundle *result = to;
        to = from;
        from = result;
    }
    return from;
}

/* Where a bundle's lines lie in the input or the output, counted in real numbers. Lanes past the last line
 * repeat it. */
typedef struct {
    long start[LANES], step;
    int length, parts; /* elements in a line; real numbers in an element */
    int pitch;         /* vectors of the scratch from one element to the next */
    bool side_by_side;
} Lines;

static void locate(Lines *lines, long first, long outer, int length, long inner, int parts, bool halved) {
    long slab = first / inner, column = first % inner;
    lines->step = inner * parts;
    lines->length = length;
    lines->parts = parts;
    lines->pitch = halved ? parts : 2;
    lines->side_by_side = parts == 2 && column + LANES <= inner;
    for (int lane = 0; lane < LANES; lane++) {
        lines->start[lane] = (slab * length * inner + column) * parts;
        if (column + 1 < inner)
            column++;
        else if (slab + 1 < outer)
            slab++, column = 0;
    }
}

/* How many elements at the start of each line can be moved by whole vectors. */
static int tiled_length(const Lines *lines) {
    return lines->step == lines->parts ? lines->length & -(LANES / lines->parts) : 0;
}

static void load_tiles(global Bundle *to, global const Real *input, const Lines *lines) {
    int spacing = lines->pitch / lines->parts, end = tiled_length(lines) * lines->parts;
    for (int at = 0; at < end; at += LANES) {
        Lanes tile[LANES];
#pragma unroll
        for (int k = 0; k < LANES; k++) tile[k] = vload16(0, input + lines->start[k] + at);
        TRANSPOSE(Lanes, tile)
#pragma unroll
        for (int k = 0; k < LANES; k++) ((global Lanes *)to)[(at + k) * spacing] = tile[k];
    }
}

static void store_tiles(global Real *output, global const Bundle *from, const Lines *lines) {
    int spacing = lines->pitch / lines->parts, end = tiled_length(lines) * lines->parts;
    for (int at = 0; at < end; at += LANES) {
        Lanes tile[LANES];
#pragma unroll
        for (int k = 0; k < LANES; k++) tile[k] = ((global const Lanes *)from)[(at + k) * spacing];
        TRANSPOSE(Lanes, tile)
#pragma unroll
        for (int k = 0; k < LANES; k++) vstore16(tile[k], 0, output + lines->start[k] + at);
    }
}

static void load(global Bundle *to, global const Real *input, const Lines *lines) {
    load_tiles(to, input, lines);
    for (int t = tiled_length(lines); t < lines->length; t++) {
        global const Real *row = input + t * lines->step;
        if (lines->side_by_side) {
            Lanes low = vload16(0, row + lines->start[0]), high = vload16(1, row + lines->start[0]);
            to[t] = (Bundle){(Lanes)(low.even, high.even), (Lanes)(low.odd, high.odd)};
            continue;
        }
        for (int part = 0; part < lines->parts; part++)
            for (int lane = 0; lane < LANES; lane++)
                ((global Real *)to)[(t * lines->pitch + part) * LANES + lane] =
                    row[lines->start[lane] + part];
    }
}

static Lanes interleave(Lanes re, Lanes im, bool high) {
    Lanes pairs;
    pairs.even = high ? re.hi : re.lo;
    pairs.odd = high ? im.hi : im.lo;
    return pairs;
}

static void store(global Real *output, global const Bundle *from, const Lines *lines) {
    store_tiles(output, from, lines);
    for (int t = tiled_length(lines); t < lines->length; t++) {
        global Real *row = output + t * lines->step;
        if (lines->side_by_side) {
            vstore16(interleave(from[t].re, from[t].im, false), 0, row + lines->start[0]);
            vstore16(interleave(from[t].re, from[t].im, true), 1, row + lines->start[0]);
            continue;
        }
        for (int part = 0; part < lines->parts; part++)
            for (int lane = 0; lane < LANES; lane++)
                row[lines->start[lane] + part] =
                    ((global const Real *)from)[(t * lines->pitch + part) * LANES + lane];
    }
}

/* Makes what was loaded, unless it is halved, into a complex signal whose forward transform is wanted. An
 * inverse transform is the forward one between two conjugations. */
static void complete(global Bundle *signal, int n, int kind) {
    if (kind == FROM_REAL)
        for (int t = 0; t < n; t++) signal[t].im = 0;
    if (kind == INVERSE)
        for (int t = 0; t < n; t++) signal[t].im = -signal[t].im;
    if (kind != TO_REAL) return;
    signal[0].im = 0;
    for (int t = 1; t < n - t; t++) {
        signal[n - t] = signal[t];
        signal[t].im = -signal[t].im;
    }
}

/* Turns the spectrum of a halved line into the line's own, whose frequency `half_length` must hold a copy of
 * frequency 0 at first. With the conjugates of that it leads back. */
static void untangle(global Bundle *signal, global const Complex *roots, int half_length, Real conjugation) {
    for (int k = 0; k <= half_length - k; k++) {
        Bundle ahead = signal[k], behind = signal[half_length - k];
        Real scale = conjugation / 2;
        Bundle even = {(ahead.re + behind.re) / 2, (ahead.im - behind.im) * scale};
        Bundle odd = times((Bundle){(ahead.im + behind.im) * scale, (behind.re - ahead.re) / 2}, roots[k]);
        signal[half_length - k] = (Bundle){even.re - odd.re, odd.im - even.im};
        signal[k] = plus(even, odd);
    }
}

static void finish_inverse(global Bundle *signal, int n) {
    Real scale = (Real)1 / n;
    for (int t = 0; t < n; t++) signal[t] = (Bundle){signal[t].re * scale, 0 - signal[t].im * scale};
}

kernel void fft(global const Real *input, global Real *output, global const Complex *roots,
                global Bundle *scratch, long offset, long outer, long n, long inner, long kind) {
    long item = get_global_id(0), items = get_global_size(0);
    long bundles = (outer * inner + LANES - 1) / LANES;
    global Bundle *signal = scratch + item * 2 * n;
    bool halved = (kind == FROM_REAL || kind == TO_REAL) && n % 2 == 0;
    int length = halved ? n / 2 : n;
    for (long bundle = bundles * item / items; bundle < bundles * (item + 1) / items; bundle++) {
        Lines lines;
        locate(&lines, bundle * LANES, outer, kind == TO_REAL ? n / 2 + 1 : n, inner,
               kind == FROM_REAL ? 1 : 2, halved);
        load(signal, input + offset, &lines);
        if (!halved) complete(signal, n, kind);
        if (halved && kind == TO_REAL) {
            signal[0].im = signal[length].im = 0;
            untangle(signal, roots, length, -1);
        }
        global Bundle *result = transform(signal, signal + n, (Roots){roots, halved ? 2 : 1}, length);
        if (halved && kind == FROM_REAL) {
            result[length] = result[0];
            untangle(result, roots, length, 1);
        }
        if (kind == INVERSE || kind == TO_REAL) finish_inverse(result, length);
        locate(&lines, bundle * LANES, outer, kind == FROM_REAL ? n / 2 + 1 : n, inner,
               kind == TO_REAL ? 1 : 2, halved);
        store(output, result, &lines);
    }
}
