/* The modified Bessel function of order 0, by its series, whose terms are all positive.
 *
 * Holes: NAME; REAL. */
REAL NAME(REAL x) {
    REAL sum = 1, term = 1;
    for (int k = 1; sum + term > sum; k++) {
        term *= (x / (2 * k)) * (x / (2 * k));
        sum += term;
    }
    return sum;
}
