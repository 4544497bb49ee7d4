/* Follows a user's source, and reports what the compiler takes its type names for. One work-item runs it.
 *
 * Hole: CLUA_QUESTIONS, a CLUA_ANSWER(size, name) for each type, where the name is CLUA_NAME(T) or
 * CLUA_IMAGE_NAME(T). Every identifier here has a prefix, since the user's macros are still defined. */

#define CLUA_IF(T, U) __builtin_types_compatible_p(T, U) ? #U:
#define CLUA_VECTORS(T, U) \
    CLUA_IF(T, U##2) CLUA_IF(T, U##3) CLUA_IF(T, U##4) CLUA_IF(T, U##8) CLUA_IF(T, U##16)
#define CLUA_FAMILY(T, U) CLUA_IF(T, U) CLUA_VECTORS(T, U)

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define CLUA_DOUBLES(T) CLUA_FAMILY(T, double)
#else
#define CLUA_DOUBLES(T)
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define CLUA_HALVES(T) CLUA_FAMILY(T, half)
#else
#define CLUA_HALVES(T) CLUA_IF(T, half)
#endif

/* clang-format off */
#define CLUA_NAME(T) (                                                                         \
    CLUA_FAMILY(T, char) CLUA_FAMILY(T, short) CLUA_FAMILY(T, int) CLUA_FAMILY(T, long)        \
    CLUA_FAMILY(T, uchar) CLUA_FAMILY(T, ushort) CLUA_FAMILY(T, uint) CLUA_FAMILY(T, ulong)    \
    CLUA_HALVES(T) CLUA_FAMILY(T, float) CLUA_DOUBLES(T)                                       \
    CLUA_IF(T, signed char) CLUA_IF(T, bool) CLUA_IF(T, sampler_t) "")

#define CLUA_IMAGE(T, U) \
    __builtin_types_compatible_p(T, U) || __builtin_types_compatible_p(T, __write_only U) ? #U :
#define CLUA_IMAGE_NAME(T) (CLUA_IMAGE(T, image1d_t) CLUA_IMAGE(T, image2d_t) CLUA_IMAGE(T, image3d_t) "")
/* clang-format on */

typedef struct {
    ulong clua_size;
    char clua_name[24];
} clua_answer;

void clua_give_answer(__global clua_answer *clua_to, ulong clua_size, __constant char *clua_name) {
    clua_to->clua_size = clua_size;
    for (int clua_k = 0; (clua_to->clua_name[clua_k] = clua_name[clua_k]) != 0; clua_k++) {
    }
}

#define CLUA_ANSWER(size, name) clua_give_answer(clua_answers++, size, name);

__kernel void clua_probe(__global clua_answer *clua_answers) {
    CLUA_QUESTIONS
}
