#include "io/number.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* A number's digits without the mark, and the power of ten that scales them. */
typedef struct {
    clua_span before, after;
    int64_t exponent;
    uint64_t digits; /* their value, if it is `exact` */
    bool exact;
} decimal;

/* Returns whether it was a minus, which may be the typographic one. */
static bool take_sign(clua_span *text) {
    if (clua_span_skip(text, "-") || clua_span_skip(text, "\xe2\x88\x92")) return true;
    clua_span_skip(text, "+");
    return false;
}

/* Fortran writes D for E. */
static bool take_exponent(clua_span *text, int64_t *exponent) {
    if (!clua_span_skip(text, "e") && !clua_span_skip(text, "d")) return true;
    bool negative = take_sign(text);
    clua_span digits = clua_span_take_digits(text);
    for (const char *at = digits.begin; at < digits.end && *exponent < (int64_t)1 << 56; at++)
        *exponent = *exponent * 10 + (*at - '0');
    if (negative) *exponent = -*exponent;
    return !clua_span_is_empty(digits);
}

/* Nineteen digits cannot overflow. */
static void accumulate(decimal *self, clua_span digits) {
    const char *at = digits.begin;
    if (clua_span_length(self->before) + clua_span_length(self->after) <= 19)
        for (; at < digits.end; at++) self->digits = self->digits * 10 + (uint64_t)(*at - '0');
    for (; at < digits.end && self->exact; at++)
        self->exact = !__builtin_mul_overflow(self->digits, 10, &self->digits) &&
                      !__builtin_add_overflow(self->digits, *at - '0', &self->digits);
}

static void drop_trailing_zeros(decimal *self, clua_span *digits) {
    for (; digits->begin < digits->end && digits->end[-1] == '0'; digits->end--) self->exponent++;
}

/* Afterwards a number is whole exactly when its exponent is not negative. */
static void normalize(decimal *self) {
    self->exponent -= (int64_t)clua_span_length(self->after);
    drop_trailing_zeros(self, &self->after);
    if (clua_span_is_empty(self->after)) drop_trailing_zeros(self, &self->before);
    self->exact = true;
    accumulate(self, self->before);
    accumulate(self, self->after);
    if (self->exact && self->digits == 0) self->exponent = 0;
}

/* strtod takes its decimal mark from the locale, so it is given none. Digits past the 768th cannot change the
 * rounding, as long as they are not all zero: the last digit kept stands for them. */
static double round_slowly(decimal self) {
    enum { KEPT = 800 };
    char text[KEPT + 32];
    size_t length = 0;
    const clua_span parts[] = {self.before, self.after};
    for (size_t k = 0; k < CLUA_COUNT(parts); k++) {
        for (const char *at = parts[k].begin; at < parts[k].end; at++) {
            if (length == KEPT)
                text[KEPT - 1] = '1', self.exponent++;
            else if (length > 0 || *at != '0')
                text[length++] = *at;
        }
    }
    snprintf(text + length, sizeof text - length, "e%" PRId64, self.exponent);
    return strtod(text, NULL);
}

/* With 64 bits of precision the digits and these powers are exact, so their product or quotient is correctly
 * rounded. Rounding that again, to a double, can only go wrong from exactly halfway between two. */
static bool round_quickly(decimal self, double *value) {
    static const long double powers[] = {1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
                                         1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
                                         1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};
    bool precise = LDBL_MANT_DIG == 64 || LDBL_MANT_DIG == 113;
    if (!precise || !self.exact || llabs(self.exponent) >= (int64_t)CLUA_COUNT(powers)) return false;
    long double wide =
        self.exponent < 0 ? self.digits / powers[-self.exponent] : self.digits * powers[self.exponent];
    *value = (double)wide;
    long double mirrored = wide + (wide - *value);
    return wide == *value || mirrored != (double)mirrored;
}

static bool to_integer(decimal self, uint64_t *magnitude) {
    *magnitude = self.digits;
    for (; self.exact && self.exponent > 0; self.exponent--)
        self.exact = !__builtin_mul_overflow(*magnitude, 10, magnitude);
    return self.exact && self.exponent == 0;
}

static bool parse_word(clua_span text, clua_number *number) {
    number->value = number->negative ? -INFINITY : INFINITY;
    if (clua_span_is(text, "inf") || clua_span_is(text, "infinity")) return true;
    number->value = NAN;
    return clua_span_is(text, "nan");
}

bool clua_number_parse(clua_span text, clua_number *number) {
    *number = (clua_number){.negative = take_sign(&text)};
    decimal self = {.before = clua_span_take_digits(&text)};
    if (text.begin < text.end && (*text.begin == '.' || *text.begin == ',')) number->mark = *text.begin++;
    self.after = clua_span_take_digits(&text);

    size_t before = clua_span_length(self.before), after = clua_span_length(self.after);
    if (before + after == 0) return !number->mark && parse_word(text, number);
    if (number->mark == ',' && (before == 0 || after == 0)) return false;
    number->groupable =
        after == 3 && before >= 1 && before <= 3 && *self.before.begin != '0' && clua_span_is_empty(text);
    number->is_integer = !number->mark && clua_span_is_empty(text);
    if (!clua_span_is_empty(text) && (!take_exponent(&text, &self.exponent) || !clua_span_is_empty(text)))
        return false;

    normalize(&self);
    number->whole = to_integer(self, &number->magnitude);
    if (!round_quickly(self, &number->value)) number->value = round_slowly(self);
    if (number->negative) number->value = -number->value;
    return true;
}

/* Whatever the locale put between the digits becomes a point. */
static size_t print_float(double value, int digits, char text[static CLUA_NUMBER_SIZE]) {
    char local[CLUA_NUMBER_SIZE];
    snprintf(local, sizeof local, "%.*g", digits, value);
    size_t length = 0;
    for (const char *at = local; *at; at++) {
        if (clua_is_digit(*at) || *at == '-' || *at == '+' || *at == 'e')
            text[length++] = *at;
        else if (length > 0 && text[length - 1] != '.')
            text[length++] = '.';
    }
    return length;
}

static bool reads_back(clua_span text, clua_dtype dtype, const void *element) {
    clua_number number;
    double again;
    if (!clua_number_parse(text, &number)) return false;
    clua_scalar_store((clua_scalar){.kind = CLUA_KIND_FLOAT, .re = number.value}, dtype, &again);
    return memcmp(&again, element, clua_dtypes[dtype].size) == 0;
}

size_t clua_number_format(clua_dtype dtype, const void *element, char text[static CLUA_NUMBER_SIZE]) {
    clua_scalar value = clua_scalar_load(dtype, element);
    if (dtype == CLUA_UINT64) return (size_t)sprintf(text, "%" PRIu64, (uint64_t)value.integer);
    if (value.kind != CLUA_KIND_FLOAT) return (size_t)sprintf(text, "%" PRId64, value.integer);
    if (!isfinite(value.re))
        return (size_t)sprintf(text, isnan(value.re) ? "nan" : value.re < 0 ? "-inf" : "inf");
    for (int digits = dtype == CLUA_FLOAT64 ? 15 : dtype == CLUA_FLOAT32 ? 6 : 3;; digits++) {
        size_t length = print_float(value.re, digits, text);
        if (digits == 17 || reads_back((clua_span){text, text + length}, dtype, element)) return length;
    }
}
