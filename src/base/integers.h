/* Arithmetic on counts, which are never negative. */
#ifndef CLUA_BASE_INTEGERS_H
#define CLUA_BASE_INTEGERS_H

#include <stdint.h>

static inline int64_t clua_divide_up(int64_t count, int64_t part) {
    return (count + part - 1) / part;
}

static inline int64_t clua_round_up(int64_t count, int64_t part) {
    return clua_divide_up(count, part) * part;
}

static inline int64_t clua_clamp(int64_t value, int64_t low, int64_t high) {
    return value < low ? low : value > high ? high : value;
}

#endif
