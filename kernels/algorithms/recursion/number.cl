/* What the kernels of recursive filters compute with.
 *
 * Holes: REAL; COMPLEX. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define VECTOR_OF(type, lanes) PASTE(type, lanes)
#define INLINE static inline __attribute__((always_inline))
#define FOR_UNROLLED(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)

#if COMPLEX
typedef VECTOR_OF(REAL, 2) Number;
#define ONE ((Number)(1, 0))
#define TIMES(a, b) ((a).x * (b) + (a).y * (Number)(-(b).y, (b).x))
#else
typedef REAL Number;
#define ONE 1
#define TIMES(a, b) ((a) * (b))
#endif
