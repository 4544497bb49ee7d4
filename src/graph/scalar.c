#include "graph/scalar.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

typedef union {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    uint8_t u8;
    uint16_t u16;
    uint32_t u32;
    float f32[2];
    double f64[2];
} element_bits;

static double half_to_double(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    if (exponent == 31) magnitude = fraction ? NAN : INFINITY;
    return bits >> 15 ? -magnitude : magnitude;
}

/* Rounds to nearest even. A fraction that rounds up to 2048 carries into the exponent, as it should. */
static uint16_t double_to_half(double value) {
    int sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value)) return (uint16_t)(sign | 0x7e00);
    if (fabs(value) >= 65520) return (uint16_t)(sign | 0x7c00);
    int exponent = fabs(value) < 0x1p-14 ? -14 : ilogb(value);
    return (uint16_t)(sign | (((exponent + 14) << 10) + (int)nearbyint(ldexp(fabs(value), 10 - exponent))));
}

clua_scalar clua_scalar_load(clua_dtype dtype, const void *element) {
    element_bits bits = {.f64 = {0, 0}};
    memcpy(&bits, element, clua_dtypes[dtype].size);
    clua_scalar value = {.kind = clua_dtypes[dtype].kind};
    switch (dtype) {
    case CLUA_BOOL: value.integer = bits.u8 != 0; break;
    case CLUA_INT8: value.integer = (int64_t)bits.i8; break;
    case CLUA_INT16: value.integer = bits.i16; break;
    case CLUA_INT32: value.integer = bits.i32; break;
    case CLUA_UINT8: value.integer = bits.u8; break;
    case CLUA_UINT16: value.integer = bits.u16; break;
    case CLUA_UINT32: value.integer = bits.u32; break;
    case CLUA_FLOAT16: value.re = half_to_double(bits.u16); break;
    case CLUA_FLOAT32:
    case CLUA_COMPLEX64: value.re = bits.f32[0], value.im = bits.f32[1]; break;
    case CLUA_FLOAT64:
    case CLUA_COMPLEX128: value.re = bits.f64[0], value.im = bits.f64[1]; break;
    default: value.integer = bits.i64; break;
    }
    return value;
}

static int64_t to_integer(clua_scalar value) {
    if (value.kind < CLUA_KIND_FLOAT) return value.integer;
    if (value.re >= 0x1p63 && value.re < 0x1p64) return (int64_t)(uint64_t)value.re;
    return value.re >= -0x1p63 && value.re < 0x1p63 ? (int64_t)value.re : 0;
}

void clua_scalar_store(clua_scalar value, clua_dtype dtype, void *element) {
    bool whole = value.kind < CLUA_KIND_FLOAT;
    double re = whole ? (double)value.integer : value.re;
    element_bits bits;
    switch (dtype) {
    case CLUA_BOOL: bits.u8 = re != 0 || value.im != 0; break;
    case CLUA_INT8:
    case CLUA_UINT8: bits.u8 = (uint8_t)to_integer(value); break;
    case CLUA_INT16:
    case CLUA_UINT16: bits.u16 = (uint16_t)to_integer(value); break;
    case CLUA_INT32:
    case CLUA_UINT32: bits.u32 = (uint32_t)to_integer(value); break;
    case CLUA_FLOAT16: bits.u16 = double_to_half(re); break;
    case CLUA_FLOAT32:
    case CLUA_COMPLEX64:
        bits.f32[0] = whole ? (float)value.integer : (float)re, bits.f32[1] = (float)value.im;
        break;
    case CLUA_FLOAT64:
    case CLUA_COMPLEX128: bits.f64[0] = re, bits.f64[1] = value.im; break;
    default: bits.i64 = to_integer(value); break;
    }
    memcpy(element, &bits, clua_dtypes[dtype].size);
}

bool clua_scalar_check(clua_scalar value, clua_dtype dtype, clua_error *error) {
    const clua_dtype_info *type = &clua_dtypes[dtype];
    if (type->kind == CLUA_KIND_BOOL || type->kind == CLUA_KIND_COMPLEX) return true;
    if (value.kind == CLUA_KIND_COMPLEX)
        return clua_fail(error, "a complex value does not fit %s", type->name);
    if (type->kind == CLUA_KIND_FLOAT) return true;

    bool is_signed = type->kind == CLUA_KIND_SIGNED;
    double end = ldexp(1, 8 * (int)type->size - is_signed), begin = is_signed ? -end : 0;
    if (value.kind == CLUA_KIND_FLOAT)
        return (trunc(value.re) >= begin && value.re < end) ||
               clua_fail(error, "%.14g does not fit %s", value.re, type->name);
    return type->size == 8 || ((double)value.integer >= begin && (double)value.integer < end) ||
           clua_fail(error, "%" PRId64 " does not fit %s", value.integer, type->name);
}

clua_dtype clua_scalar_dtype(clua_kind kind, bool prefers_doubles) {
    if (kind == CLUA_KIND_COMPLEX) return prefers_doubles ? CLUA_COMPLEX128 : CLUA_COMPLEX64;
    if (kind == CLUA_KIND_FLOAT) return prefers_doubles ? CLUA_FLOAT64 : CLUA_FLOAT32;
    return kind == CLUA_KIND_BOOL ? CLUA_BOOL : CLUA_INT64;
}
