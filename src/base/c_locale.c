#define _GNU_SOURCE /* for strtod_l */
#include "base/c_locale.h"

#include <stdlib.h>

/* The C library has this one ready, so nothing is allocated and nothing can fail. */
locale_t clua_c_locale(void) {
    return newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

double clua_strtod(const char *text, char **end) {
    return strtod_l(text, end, clua_c_locale());
}
