/* Complex numbers as float2 and double2: the real part is .x and the imaginary part .y.
 *
 * Each function exists as complex64_NAME and, on a device with doubles, as complex128_NAME:
 *
 *     multiply divide pow                       of two complex numbers
 *     abs angle                                 give a real number
 *     conj reciprocal sign sqrt rsqrt
 *     exp exp2 expm1 log log1p log2 log10
 *     sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh
 *
 * Values and branch cuts are NumPy's: on a cut, the sign of zero picks the side. */
#ifndef CLUA_COMPLEX_H
#define CLUA_COMPLEX_H

#define clua_real float
#define clua_complex float2
#define CLUA_C(name) complex64_##name
#define CLUA_LIMIT(name) FLT_##name
#define CLUA_MATH(name) M_##name##_F
#include <clua/complex_generic.h>

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define clua_real double
#define clua_complex double2
#define CLUA_C(name) complex128_##name
#define CLUA_LIMIT(name) DBL_##name
#define CLUA_MATH(name) M_##name
#include <clua/complex_generic.h>
#endif

#endif
