/* The Poisson and binomial distributions. They need no doubles, however large the mean: that is kept as an
 * integer and a fraction, and all else is a distance from it. It follows draws.cl. */

/* A Poisson law is the binomial one's limit: p is 0, and the trials never end. */
typedef struct {
    long trials, whole;
    float fraction, mean, p; /* p is at most 1/2 */
} RandomLaw;

RANDOM_INLINE RandomLaw random_law(long trials, float p, float mean_high, float mean_low) {
    const long high = mean_high, low = mean_low;
    return (RandomLaw){trials, high + low, (mean_high - high) + (mean_low - low), mean_high + mean_low, p};
}

/* atanh(v) / v - 1, for v up to 1/3 either way. */
RANDOM_INLINE float random_atanh_excess(float v) {
    const float square = v * v;
    float sum = fma(square, 1.0f / 15, 1.0f / 13);
    sum = fma(square, fma(square, sum, 1.0f / 11), 1.0f / 9);
    sum = fma(square, fma(square, sum, 1.0f / 7), 1.0f / 5);
    return fma(square, sum, 1.0f / 3) * square;
}

/* Small means: inversion */

/* The probability of k + 1 over that of k is (rate - k * slope) / (k + 1). */
typedef struct {
    float rate, slope;
    int last;
} RandomSteps;

RANDOM_INLINE float random_next_mass(RandomSteps steps, int k, float mass) {
    return k < steps.last ? mass * (fma(-steps.slope, k, steps.rate) / (k + 1)) : 0;
}

/* The probability of more than k, which has `mass` and is not below the mode. */
static inline float random_tail(RandomSteps steps, int k, float mass) {
    float sum = 0;
    while (mass > sum * 0x1p-24f) {
        mass = random_next_mass(steps, k++, mass);
        sum += mass;
    }
    return sum;
}

/* Counts up while u is in the tail beyond k. Subtraction wears out the tail's digits, so whenever it has
 * shrunk far it is summed afresh, and rare counts keep their true probabilities. */
static inline long random_small_count(clua_philox bits, RandomLaw law) {
    const float u = fma((float)bits.first_high, 0x1p-32f, random_fraction(bits.first_low) * 0x1p-32f);
    const RandomSteps steps = {law.mean / (1 - law.p), law.p / (1 - law.p), min(law.trials, 100L)};
    const float half_q = 1 - law.p / 2;
    float mass = random_exp(-law.mean / half_q * (1 + random_atanh_excess(law.p / 2 / half_q)));
    float tail = 1 - mass, worn = 0x1p-8f;
    for (int k = 0; k < steps.last; k++) {
        if (tail < worn) {
            tail = random_tail(steps, k, mass);
            worn = tail * 0x1p-8f;
        }
        if (!(u < tail)) return k;
        mass = random_next_mass(steps, k, mass);
        tail -= mass;
    }
    return steps.last;
}

/* Large means: rejection */

/* log(sqrt(2 pi mean) P(k)) for a Poisson law, by Stirling's series in h = k + 1/2, with d = h - mean. */
RANDOM_INLINE float random_log_mass(float h, float d, float mean) {
    const float v = d / (h + mean);
    const float deviance =
        fabs(v) < 1.0f / 3 ? v * fma(2 * h, random_atanh_excess(v), d) : h * random_log(h / mean) - d;
    const float r = 1 / h;
    return (h < 1 ? 0.0723649f : r / (24 + 1.4f * r * r / fma(0.258f * r, r, 1))) - deviance;
}

/* log(sqrt(2 pi variance) P(k)). A binomial's is that of its successes and of its failures, as Poisson's. */
RANDOM_INLINE float random_log_height(RandomLaw law, long k) {
    const float d = (k - law.whole) + (0.5f - law.fraction), own = random_log_mass(k + 0.5f, d, law.mean);
    return law.p > 0 ? own + random_log_mass((law.trials - k) + 0.5f, 1 - d, law.trials - law.mean) : own;
}

/* Hormann's transformed rejection (BTRS, 1993), for a mean of 10 or more, with a hundredth of room in its
 * hat and its squeeze. A float cannot tell apart all the counts of a wide law, so it chooses only a cell of
 * about 1/3000 of a deviation, and random bits choose within that. The room covers the law's slope there. */
static inline long random_large_count(ulong seed, ulong stream, ulong index, RandomLaw law) {
    const float deviation = sqrt(law.mean * (1 - law.p)), b = fma(2.53f, deviation, 1.15f);
    const float a = fma(0.0248f, b, fma(0.01f, law.p, -0.0873f));
    const float hat = (2.85f + 5.1f / b) * deviation, squeeze = 0.91f - 4.2f / b;
    const uint cell = (1u << clamp((as_int(deviation) >> 23) - 127 - 11, 0, 31)) - 1;
#pragma unroll 1
    for (uint attempt = 0; attempt < RANDOM_ATTEMPTS; attempt++) {
        const clua_philox bits = random_attempt(seed, stream, index, attempt);
        const float u = random_fraction(bits.first_low) / 2, edge = random_fraction(~bits.first_low) / 2;
        const float x = (bits.first_high & 1 ? u : -u) * (2 * a / edge + b) + (law.fraction + 0.5f);
        const long cut = x, k = (law.whole + cut - (x < cut)) ^ (bits.first_high >> 1 & cell);
        const float v = random_fraction(bits.second_low);
        if (edge >= 0.07f && v <= squeeze) return k;
        if (k < 0 || k > law.trials) continue;
        if (v * hat <= random_exp(random_log_height(law, k)) * (a / (edge * edge) + b)) return k;
    }
    return law.whole;
}

RANDOM_INLINE long random_count(ulong seed, ulong stream, ulong index, RandomLaw law) {
    if (law.mean >= 10) return random_large_count(seed, stream, index, law);
    return random_small_count(random_attempt(seed, stream, index, 0), law);
}

/* Each of lam and p comes as the sum of two floats. */

static inline long random_poisson(ulong seed, ulong stream, ulong index, float lam_high, float lam_low) {
    return random_count(seed, stream, index, random_law(LONG_MAX, 0, lam_high, lam_low));
}

static inline long random_binomial(ulong seed, ulong stream, ulong index, long n, float p_high, float p_low) {
    const bool counts_failures = p_high > 0.5f;
    const float p = counts_failures ? (1 - p_high) - p_low : p_high;
    const float p_rest = counts_failures ? ((1 - p_high) - p) - p_low : p_low;
    const float n_high = n, n_low = n - (long)n_high, mean = n_high * p;
    const float mean_rest = fma(n_high, p, -mean) + fma(n_high, p_rest, n_low * p);
    const long count = random_count(seed, stream, index, random_law(n, p, mean, mean_rest));
    return counts_failures ? n - count : count;
}
