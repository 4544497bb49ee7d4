#include "io/number.h"

#include "base/c_locale.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAFE_DIGITS = 19 }; /* cannot overflow */

/* Returns whether it was a minus, which may be the typographic one. Signs come at random, so a plain one
 * takes no branch. */
static inline bool take_sign(clua_span *text) {
    if (clua_span_is_empty(*text)) return false;
    char first = *text->begin;
    text->begin += (first == '-') | (first == '+');
    return first == '\xe2' ? clua_span_skip(text, "\xe2\x88\x92") : first == '-';
}

#define EACH_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

/* Of eight digits, one a byte: neighbours are joined into pairs, those into fours, and those into one. */
static inline uint64_t join_digits(uint64_t bytes) {
    uint64_t pairs = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ff;
    uint64_t fours = (pairs * 100 + (pairs >> 16)) & 0x0000ffff0000ffff;
    return (fours * 10000 + (fours >> 32)) & 0xffffffff;
}

/* Appends them to `value`, which may wrap around. It takes eight bytes at a time where there are as many. */
static inline clua_span take_digits(clua_span *text, uint64_t *value) {
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const char *begin = text->begin;
    for (uint64_t bytes; clua_span_length(*text) >= sizeof bytes; text->begin += sizeof bytes) {
        memcpy(&bytes, text->begin, sizeof bytes);
        bytes ^= EACH_BYTE('0');
        uint64_t others = (bytes | (bytes + EACH_BYTE(0x80 - 10))) & EACH_BYTE(0x80);
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        if (count) *value = *value * powers[count] + join_digits(bytes << (64 - 8 * count));
        if (others) return (clua_span){begin, text->begin += count};
    }
    for (; !clua_span_is_empty(*text) && clua_is_digit(*text->begin); text->begin++)
        *value = *value * 10 + (uint64_t)(*text->begin - '0');
    return (clua_span){begin, text->begin};
}

/* Fortran writes D for E. It is 0, and nothing is taken, unless it has digits. */
static inline int64_t take_exponent(clua_span *text) {
    clua_span rest = *text;
    if (!clua_span_skip(&rest, "e") && !clua_span_skip(&rest, "d")) return 0;
    bool negative = take_sign(&rest);
    int64_t exponent = 0;
    for (; !clua_span_is_empty(rest) && clua_is_digit(*rest.begin); text->begin = ++rest.begin)
        if (exponent < (int64_t)1 << 56) exponent = exponent * 10 + (*rest.begin - '0');
    return negative ? -exponent : exponent;
}

/* strtod takes its decimal mark from the locale, so it is given none. Digits past the 768th cannot change the
 * rounding, as long as they are not all zero: the last digit kept stands for them. */
static double round_slowly(clua_span digits, int64_t exponent) {
    enum { KEPT = 800 };
    char text[KEPT + 32] = "0";
    size_t length = 1;
    for (const char *at = digits.begin; at < digits.end; at++) {
        if (!clua_is_digit(*at) || (length == 1 && *at == '0')) continue;
        if (length < KEPT)
            text[length++] = *at;
        else if (exponent++, *at != '0')
            text[KEPT - 1] = '1';
    }
    snprintf(text + length, sizeof text - length, "e%" PRId64, exponent);
    return strtod(text, NULL);
}

/* Ten is five times two, and these powers of five fit in 64 bits. A quotient has bits to spare, of which the
 * last says whether anything was left over, so it rounds as the exact one would. On a Xeon, five million
 * numbers as NumPy saves them load in 0.17 s so, and in 0.74 s through strtod. */
static double round_widely(const clua_number *self, clua_span digits) {
#ifdef __SIZEOF_INT128__
    /* clang-format off */
    static const uint64_t fives[] = {
        1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625, 1220703125,
        6103515625, 30517578125, 152587890625, 762939453125, 3814697265625, 19073486328125, 95367431640625,
        476837158203125, 2384185791015625, 11920928955078125, 59604644775390625, 298023223876953125,
        1490116119384765625, 7450580596923828125};
    /* clang-format on */
    if (self->digits && llabs(self->exponent) < (int64_t)CLUA_COUNT(fives)) {
        uint64_t five = fives[llabs(self->exponent)];
        if (self->exponent >= 0)
            return ldexp((double)((__uint128_t)self->digits * five), (int)self->exponent);
        int shift = 62 + __builtin_clzll(self->digits) - __builtin_clzll(five);
        __uint128_t scaled = (__uint128_t)self->digits << shift;
        uint64_t quotient = (uint64_t)(scaled / five),
                 power = (uint64_t)(DBL_MAX_EXP - 1 + self->exponent - shift) << (DBL_MANT_DIG - 1);
        double scale;
        memcpy(&scale, &power, sizeof scale);
        return (double)(int64_t)(quotient | (quotient * five != (uint64_t)scaled)) * scale;
    }
#endif
    return round_slowly(digits, self->exponent);
}

/* Most digits, and these powers, are exact as doubles already. */
static inline double round_exact(const clua_number *self, clua_span digits) {
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,  1e10, 1e11,
                                    1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    if (FLT_EVAL_METHOD != 0 || self->digits >> DBL_MANT_DIG ||
        (uint64_t)-self->exponent >= CLUA_COUNT(powers))
        return round_widely(self, digits);
    return (double)self->digits / powers[-self->exponent];
}

/* Many digits may still be exact, without the zeros at their ends. */
static double round_many(clua_number *self, clua_span digits) {
    for (; !clua_span_is_empty(digits) && (digits.end[-1] == '0' || !clua_is_digit(digits.end[-1]));
         digits.end--)
        self->exponent += digits.end[-1] == '0';
    self->digits = 0;
    for (const char *at = digits.begin; at < digits.end && self->exact; at++)
        self->exact =
            !clua_is_digit(*at) || (!__builtin_mul_overflow(self->digits, 10, &self->digits) &&
                                    !__builtin_add_overflow(self->digits, *at - '0', &self->digits));
    return self->exact ? round_exact(self, digits) : round_slowly(digits, self->exponent);
}

static const char *scan_word(clua_span text, bool negative, clua_number *number) {
    bool is_infinite = clua_span_skip(&text, "infinity") || clua_span_skip(&text, "inf");
    *number = (clua_number){.value = !is_infinite ? NAN : negative ? -INFINITY : INFINITY};
    return is_infinite || clua_span_skip(&text, "nan") ? text.begin : NULL;
}

const char *clua_number_scan(clua_span text, char mark, clua_number *number) {
    static const double signs[] = {1, -1};
    bool negative = take_sign(&text);
    uint64_t value = 0;
    clua_span digits = take_digits(&text, &value);
    size_t before = clua_span_length(digits), after = 0;
    if (!clua_span_is_empty(text) && (*text.begin == '.' || *text.begin == mark))
        mark = *text.begin++, after = clua_span_length(take_digits(&text, &value));
    else
        mark = 0;
    if (before + after == 0) return mark ? NULL : scan_word(text, negative, number);
    if (mark == ',' && (before == 0 || after == 0)) return NULL;
    digits.end = text.begin;
    int64_t exponent = take_exponent(&text);
    bool is_plain = text.begin == digits.end;

    *number = (clua_number){.digits = value,
                            .exponent = exponent - (int64_t)after,
                            .negative = negative,
                            .exact = true,
                            .is_integer = is_plain && !mark,
                            .mark = mark,
                            .groupable =
                                after == 3 && is_plain && before >= 1 && before <= 3 && *digits.begin != '0'};
    number->value = signs[negative] *
                    (before + after > SAFE_DIGITS ? round_many(number, digits) : round_exact(number, digits));
    return text.begin;
}

bool clua_number_to_integer(const clua_number *number, clua_dtype dtype, uint64_t *bits) {
    const clua_dtype_info *type = &clua_dtypes[dtype];
    uint64_t magnitude = number->digits, most = dtype == CLUA_BOOL ? 1 : UINT64_MAX >> (64 - 8 * type->size);
    most = type->kind == CLUA_KIND_SIGNED ? most / 2 + number->negative : number->negative ? 0 : most;
    int64_t exponent = magnitude ? number->exponent : 0;
    for (; exponent < 0 && magnitude % 10 == 0; exponent++) magnitude /= 10;
    for (; exponent > 0 && magnitude <= UINT64_MAX / 10; exponent--) magnitude *= 10;
    *bits = number->negative ? -magnitude : magnitude;
    return number->exact && exponent == 0 && magnitude <= most;
}

static size_t print_float(double value, int digits, char text[static CLUA_NUMBER_SIZE]) {
    locale_t before = clua_c_locale_begin();
    int length = snprintf(text, CLUA_NUMBER_SIZE, "%.*g", digits, value);
    clua_c_locale_end(before);
    return (size_t)length;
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
