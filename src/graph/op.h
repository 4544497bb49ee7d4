/* The elementwise operations. */
#ifndef CLUA_GRAPH_OP_H
#define CLUA_GRAPH_OP_H

#include "graph/dtype.h"

/* How the dtypes of an operation follow from the one that its operands promote to. */
typedef enum {
    CLUA_RULE_SAME,       /* operands and result have it */
    CLUA_RULE_BITS,       /* the same, and a Lua integer that does not fit wraps */
    CLUA_RULE_NUMBER,     /* the same, but bool becomes int8 */
    CLUA_RULE_FLOAT,      /* the same, but integers become the default float */
    CLUA_RULE_REAL,       /* the result is its real dtype */
    CLUA_RULE_FLOAT_REAL, /* both of the last two */
    CLUA_RULE_TEST,       /* the result is bool */
    CLUA_RULE_COMPARE,    /* the same, and integers compare by true value */
    CLUA_RULE_LOGIC,      /* operands and result are bool */
    CLUA_RULE_CHOOSE,     /* the first operand is bool, and has no say */
    CLUA_RULE_PAIR,       /* the result is its complex dtype */
} clua_rule;

/* The cost of a call into the device's math library, in additions. Its form must suit vectors too. */
enum { CLUA_LIBRARY_COST = 20 };

/* id, name, arity, rule, cost, then OpenCL C for integers, floats and complex numbers, or NULL.
 *
 * $0, $1 and $2 are the operands, $T their type, $U the unsigned type in which it wraps, and $D their dtype,
 * which begins the names of the functions in kernels/lib/ and <clua/complex.h>. */
// clang-format off
#define CLUA_MATH(X, id, name) X(id, name, 1, FLOAT, CLUA_LIBRARY_COST, NULL, name "($0)", "$D_" name "($0)")
#define CLUA_REAL_MATH(X, id, name, arity, form) X(id, name, arity, FLOAT, CLUA_LIBRARY_COST, NULL, form, NULL)
#define CLUA_PERIODIC(X, id, name) \
    X(id, name, 1, FLOAT, CLUA_LIBRARY_COST, NULL, "PERIODIC($T, " name ", $0)", "$D_" name "($0)")
#define CLUA_ORDER(X, id, name, strict, sign) \
    X(id, name, 2, COMPARE, 1, "$0 " sign " $1", "$0 " sign " $1", \
      "$0.x " strict " $1.x || ($0.x == $1.x && $0.y " sign " $1.y)")

#define CLUA_PUBLIC_OPS(X) \
    X(ADD, "add", 2, SAME, 1, "($U)$0 + ($U)$1", "$0 + $1", "$0 + $1") \
    X(SUBTRACT, "subtract", 2, SAME, 1, "($U)$0 - ($U)$1", "$0 - $1", "$0 - $1") \
    X(MULTIPLY, "multiply", 2, SAME, 1, "($U)$0 * ($U)$1", "$0 * $1", "$D_multiply($0, $1)") \
    X(DIVIDE, "divide", 2, FLOAT, 8, NULL, "$0 / $1", "$D_divide($0, $1)") \
    X(FLOOR_DIVIDE, "floor_divide", 2, NUMBER, 16, "$D_floor_divide($0, $1)", "$D_floor_divide($0, $1)", NULL) \
    X(REMAINDER, "remainder", 2, NUMBER, 16, "$D_remainder($0, $1)", "$D_remainder($0, $1)", NULL) \
    X(FMOD, "fmod", 2, NUMBER, 16, "$D_fmod($0, $1)", "fmod($0, $1)", NULL) \
    X(POW, "pow", 2, NUMBER, CLUA_LIBRARY_COST, "$D_pow($0, $1)", "pow($0, $1)", "$D_pow($0, $1)") \
    X(NEGATIVE, "negative", 1, SAME, 1, "-($U)$0", "-$0", "-$0") \
    X(POSITIVE, "positive", 1, SAME, 0, "$0", "$0", "$0") \
    X(SQUARE, "square", 1, NUMBER, 1, "($U)$0 * ($U)$0", "$0 * $0", "$D_multiply($0, $0)") \
    X(RECIPROCAL, "reciprocal", 1, FLOAT, 8, NULL, "1 / $0", "$D_reciprocal($0)") \
    X(SQRT, "sqrt", 1, FLOAT, 8, NULL, "sqrt($0)", "$D_sqrt($0)") \
    X(RSQRT, "rsqrt", 1, FLOAT, 16, NULL, "1 / sqrt($0)", "$D_rsqrt($0)") \
    X(ABS, "abs", 1, REAL, 1, "$0 < 0 ? -($U)$0 : ($U)$0", "fabs($0)", "$D_abs($0)") \
    X(SIGN, "sign", 1, SAME, 2, "($0 > 0) - ($0 < 0)", "$0 > 0 ? 1 : $0 < 0 ? -1 : $0 + 0", "$D_sign($0)") \
    X(CONJ, "conj", 1, SAME, 1, "$0", "$0", "$D_conj($0)") \
    X(ANGLE, "angle", 1, FLOAT_REAL, 16, NULL, "atan2(($T)0, $0)", "$D_angle($0)") \
    X(MAXIMUM, "maximum", 2, SAME, 1, "$0 > $1 ? $0 : $1", "$0 > $1 || $0 != $0 ? $0 : $1", NULL) \
    X(MINIMUM, "minimum", 2, SAME, 1, "$0 < $1 ? $0 : $1", "$0 < $1 || $0 != $0 ? $0 : $1", NULL) \
    X(FLOOR, "floor", 1, SAME, 1, "$0", "floor($0)", NULL) \
    X(CEIL, "ceil", 1, SAME, 1, "$0", "ceil($0)", NULL) \
    X(TRUNC, "trunc", 1, SAME, 1, "$0", "trunc($0)", NULL) \
    X(ROUND, "round", 1, SAME, 1, "$0", "rint($0)", "rint($0)") \
    X(COPYSIGN, "copysign", 2, FLOAT, 1, NULL, "copysign($0, $1)", NULL) \
    X(NEXTAFTER, "nextafter", 2, FLOAT, 8, NULL, "$D_nextafter($0, $1)", NULL) \
    CLUA_MATH(X, EXP, "exp") CLUA_MATH(X, EXP2, "exp2") CLUA_MATH(X, EXPM1, "expm1") \
    CLUA_MATH(X, LOG, "log") CLUA_MATH(X, LOG2, "log2") CLUA_MATH(X, LOG10, "log10") \
    CLUA_MATH(X, LOG1P, "log1p") \
    CLUA_PERIODIC(X, SIN, "sin") CLUA_PERIODIC(X, COS, "cos") CLUA_PERIODIC(X, TAN, "tan") \
    CLUA_MATH(X, ASIN, "asin") CLUA_MATH(X, ACOS, "acos") CLUA_MATH(X, ATAN, "atan") \
    CLUA_MATH(X, SINH, "sinh") CLUA_MATH(X, COSH, "cosh") CLUA_MATH(X, TANH, "tanh") \
    CLUA_MATH(X, ASINH, "asinh") CLUA_MATH(X, ACOSH, "acosh") CLUA_MATH(X, ATANH, "atanh") \
    CLUA_REAL_MATH(X, ATAN2, "atan2", 2, "atan2($0, $1)") \
    CLUA_REAL_MATH(X, HYPOT, "hypot", 2, "hypot($0, $1)") \
    CLUA_REAL_MATH(X, CBRT, "cbrt", 1, "cbrt($0)") \
    CLUA_REAL_MATH(X, ERF, "erf", 1, "erf($0)") \
    CLUA_REAL_MATH(X, ERFC, "erfc", 1, "erfc($0)") \
    CLUA_REAL_MATH(X, LOGADDEXP, "logaddexp", 2, \
                   "$0 == $1 ? $0 + log(($T)2) : fmax($0, $1) + log1p(exp(-fabs($0 - $1)))") \
    X(GAMMA, "gamma", 1, FLOAT, 64, NULL, "tgamma($0)", NULL) \
    X(LGAMMA, "lgamma", 1, FLOAT, 64, NULL, "lgamma($0)", NULL) \
    X(BITWISE_AND, "bitwise_and", 2, BITS, 1, "$0 & $1", NULL, NULL) \
    X(BITWISE_OR, "bitwise_or", 2, BITS, 1, "$0 | $1", NULL, NULL) \
    X(BITWISE_XOR, "bitwise_xor", 2, BITS, 1, "$0 ^ $1", NULL, NULL) \
    X(BITWISE_INVERT, "bitwise_invert", 1, BITS, 1, "~$0", NULL, NULL) \
    X(LEFT_SHIFT, "bitwise_left_shift", 2, NUMBER, 2, "$D_shift_left($0, $1)", NULL, NULL) \
    X(RIGHT_SHIFT, "bitwise_right_shift", 2, NUMBER, 2, "$D_shift_right($0, $1)", NULL, NULL) \
    X(LOGICAL_AND, "logical_and", 2, LOGIC, 1, "$0 & $1", NULL, NULL) \
    X(LOGICAL_OR, "logical_or", 2, LOGIC, 1, "$0 | $1", NULL, NULL) \
    X(LOGICAL_XOR, "logical_xor", 2, LOGIC, 1, "$0 ^ $1", NULL, NULL) \
    X(LOGICAL_NOT, "logical_not", 1, LOGIC, 1, "!$0", NULL, NULL) \
    X(EQUAL, "equal", 2, COMPARE, 1, "$0 == $1", "$0 == $1", "$0.x == $1.x && $0.y == $1.y") \
    X(NOT_EQUAL, "not_equal", 2, COMPARE, 1, "$0 != $1", "$0 != $1", "$0.x != $1.x || $0.y != $1.y") \
    CLUA_ORDER(X, LESS, "less", "<", "<") CLUA_ORDER(X, LESS_EQUAL, "less_equal", "<", "<=") \
    CLUA_ORDER(X, GREATER, "greater", ">", ">") CLUA_ORDER(X, GREATER_EQUAL, "greater_equal", ">", ">=") \
    X(ISNAN, "isnan", 1, TEST, 1, "0", "$0 != $0", "$0.x != $0.x || $0.y != $0.y") \
    X(ISINF, "isinf", 1, TEST, 1, "0", "fabs($0) == INFINITY", "isinf($0.x) || isinf($0.y)") \
    X(ISFINITE, "isfinite", 1, TEST, 1, "1", "fabs($0) < INFINITY", "isfinite($0.x) && isfinite($0.y)") \
    X(SIGNBIT, "signbit", 1, TEST, 1, "$0 < 0", "signbit($0) != 0", NULL) \
    X(WHERE, "where", 3, CHOOSE, 1, "$0 ? $1 : $2", "$0 ? $1 : $2", "$0 ? $1 : $2")

#define CLUA_PRIVATE_OPS(X) \
    X(REAL, "real", 1, REAL, 0, "$0", "$0", "$0.x") \
    X(IMAG, "imag", 1, REAL, 0, "0", "0", "$0.y") \
    X(COMPLEX, "complex", 2, PAIR, 0, NULL, "($T2)($0, $1)", NULL)

/* A cast's form depends on two dtypes, so the generator writes it. A gathered element comes after its offset,
 * which has an index to check even where the element does not depend on it. */
#define CLUA_OP_TABLE(X) CLUA_PUBLIC_OPS(X) CLUA_PRIVATE_OPS(X) \
    X(CAST, "astype", 1, SAME, 0, NULL, NULL, NULL) \
    X(GATHERED, "gather", 2, SAME, 0, "$1", "$1", "$1")

typedef enum {
#define X(id, ...) CLUA_OP_##id,
    CLUA_OP_TABLE(X)
#undef X
    CLUA_OPS
} clua_op;
// clang-format on

enum { CLUA_MAX_ARITY = 3 };

typedef struct {
    const char *name;
    int arity;
    clua_rule rule;
    int cost;
    const char *for_integers, *for_floats, *for_complex;
} clua_op_info;

extern const clua_op_info clua_ops[CLUA_OPS];

/* The OpenCL C for operands of that dtype, or NULL if the operation is not defined for it. */
const char *clua_op_form(clua_op op, clua_dtype dtype);

#endif
