#include "kernel/form.h"

static const char *const native_forms[CLUA_OPS] = {
    [CLUA_OP_DIVIDE] = "native_divide($0, $1)",
    [CLUA_OP_RECIPROCAL] = "native_recip($0)",
    [CLUA_OP_SQRT] = "native_sqrt($0)",
    [CLUA_OP_RSQRT] = "native_rsqrt($0)",
    [CLUA_OP_EXP] = "native_exp($0)",
    [CLUA_OP_EXP2] = "native_exp2($0)",
    [CLUA_OP_LOG] = "native_log($0)",
    [CLUA_OP_LOG2] = "native_log2($0)",
    [CLUA_OP_LOG10] = "native_log10($0)",
    [CLUA_OP_SIN] = "native_sin($0)",
    [CLUA_OP_COS] = "native_cos($0)",
    [CLUA_OP_TANH] = "1 - 2 * native_recip(native_exp(2 * $0) + 1)",
};

/* Plain arithmetic, which vectorises with the loop around it. */
static const char *const cpu_forms[CLUA_OPS] = {
    [CLUA_OP_EXP] = "clua_exp($0)",
    [CLUA_OP_LOG] = "clua_log($0)",
    [CLUA_OP_TANH] = "clua_tanh($0)",
};

static const char *cast_to_integer(clua_dtype from, clua_dtype to) {
    bool is_complex = clua_dtypes[from].kind == CLUA_KIND_COMPLEX;
    if (to == CLUA_BOOL) return is_complex ? "$0.x != 0 || $0.y != 0" : "$0 != 0";
    if (clua_dtype_is_integer(from)) return "$0";
    if (to == CLUA_UINT64) return is_complex ? "$D_to_ulong($0.x)" : "$D_to_ulong($0)";
    if (to == CLUA_INT64 || to == CLUA_UINT32) return is_complex ? "$D_to_long($0.x)" : "$D_to_long($0)";
    return is_complex ? "$D_to_int($0.x)" : "$D_to_int($0)";
}

/* The statement that takes the value converts it to the result's type. */
static const char *cast_form(clua_dtype from, clua_dtype to) {
    bool is_complex = clua_dtypes[from].kind == CLUA_KIND_COMPLEX;
    if (clua_dtype_is_integer(to)) return cast_to_integer(from, to);
    if (to == CLUA_COMPLEX64) return is_complex ? "convert_float2($0)" : "(float2)((float)$0, 0)";
    if (to == CLUA_COMPLEX128) return is_complex ? "convert_double2($0)" : "(double2)((double)$0, 0)";
    if (to == CLUA_FLOAT16 && clua_dtype_is_double(from))
        return is_complex ? "double_to_half($0.x)" : "double_to_half($0)";
    return is_complex ? "$0.x" : "$0";
}

clua_dtype clua_form_dtype(const clua_value *value) {
    clua_dtype dtype = clua_value_argument(value, value->arity - 1)->dtype;
    return value->op == CLUA_OP_CAST ? clua_dtype_real(dtype) : dtype;
}

static const char *float32_form(clua_op op, const clua_device_profile *profile) {
    if (profile->cpu_shapes) return cpu_forms[op];
    if (profile->fast_math && native_forms[op]) return native_forms[op];
    return profile->inline_ptx && op == CLUA_OP_TANH ? "nvidia_tanh($0)" : NULL;
}

const char *clua_form_of(const clua_value *value, const clua_device_profile *profile) {
    if (value->op == CLUA_OP_CAST) return cast_form(clua_value_argument(value, 0)->dtype, value->dtype);
    const char *form = clua_form_dtype(value) == CLUA_FLOAT32 ? float32_form(value->op, profile) : NULL;
    return form ? form : clua_op_form(value->op, clua_form_dtype(value));
}

bool clua_form_wants_vectors(const clua_value *value, const clua_device_profile *profile) {
    return profile->cpu_shapes && value->kind == CLUA_VALUE_OP &&
           clua_ops[value->op].cost == CLUA_LIBRARY_COST &&
           clua_dtypes[value->dtype].kind == CLUA_KIND_FLOAT &&
           !(value->dtype == CLUA_FLOAT32 && cpu_forms[value->op]);
}

const char *clua_form_unsigned_type(clua_dtype dtype) {
    return clua_dtypes[dtype].size == 8 ? "ulong" : "uint";
}
