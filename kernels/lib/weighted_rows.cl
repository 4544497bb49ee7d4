/* One element of a weighted sum of rows. Unlike a short reduction, it is one kernel for any number of them.
 * Holes: NAME; T; MULTIPLY, the function for a complex T. */
#ifdef MULTIPLY
#include <clua/complex.h>
#endif

T NAME(global const T *weights, global const T *rows, long count, long length, long place) {
    T sum = 0;
    for (long k = 0; k < count; k++) {
#ifdef MULTIPLY
        sum += MULTIPLY(weights[k], rows[k * length + place]);
#else
        sum += weights[k] * rows[k * length + place];
#endif
    }
    return sum;
}
