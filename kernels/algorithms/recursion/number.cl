/* What the kernels of recursive filters compute with.
 *
 * Holes: REAL; COMPLEX. */

#define INLINE static inline __attribute__((always_inline))

#if COMPLEX
typedef JOIN(REAL, 2) Number;
#define ONE ((Number)(1, 0))
#define TIMES(a, b) ((a).x * (b) + (a).y * (Number)(-(b).y, (b).x))
#else
typedef REAL Number;
#define ONE 1
#define TIMES(a, b) ((a) * (b))
#endif
