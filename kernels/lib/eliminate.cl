/* Gaussian elimination with partial pivoting, a column at a time. `systems` holds matrices of `n` rows and
 * `width` columns: the coefficients, then the right-hand sides.
 * Holes: T, the elements' type; OWN(name), a function's name for that type; COMPLEX(name), if T is complex.
 */
#ifdef COMPLEX
#include <clua/complex.h>
#define TIMES COMPLEX(multiply)
#define OVER COMPLEX(divide)
#define SIZE(z) fmax(fabs((z).x), fabs((z).y))
#else
#define TIMES(a, b) ((a) * (b))
#define OVER(a, b) ((a) / (b))
#define SIZE fabs
#endif

/* The row, from `k` down, with the largest element in column `k`. */
long OWN(pivot)(global const T *systems, long system, long n, long width, long k) {
    global const T *column = systems + system * n * width + k;
    long best = k;
    for (long row = k + 1; row < n; row++)
        if (SIZE(column[row * width]) > SIZE(column[best * width])) best = row;
    return best;
}

/* An element after rows `k` and `pivot` change places, and column `k` is cleared below the diagonal. */
T OWN(clear_below)(global const T *systems, long system, long n, long width, long k, long row, long column,
                   long pivot) {
    global const T *matrix = systems + system * n * width;
    global const T *own = matrix + (row == k ? pivot : row == pivot ? k : row) * width;
    global const T *lead = matrix + pivot * width;
    if (row <= k || column <= k) return own[column];
    return own[column] - TIMES(OVER(own[k], lead[k]), lead[column]);
}

/* An element of the right-hand sides `known`, after unknown `k` is found and taken out of the rows above. */
T OWN(substitute)(global const T *systems, long system, long n, long width, long k, long row, long column,
                  global const T *known) {
    global const T *coefficients = systems + system * n * width + k;
    long count = width - n;
    known += system * n * count + column;
    if (row > k) return known[row * count];
    T unknown = OVER(known[k * count], coefficients[k * width]);
    return row == k ? unknown : known[row * count] - TIMES(coefficients[row * width], unknown);
}

#undef TIMES
#undef OVER
#undef SIZE
