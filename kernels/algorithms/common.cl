/* What every program of this folder begins with. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define FOR_UNROLLED(k, count) _Pragma("unroll") for (int k = 0; k < (count); k++)
#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
