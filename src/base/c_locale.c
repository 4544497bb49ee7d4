#include "base/c_locale.h"

#include <stdlib.h>

/* The C library has this locale ready, so nothing is allocated. */
locale_t clua_c_locale_begin(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : plain;
}

void clua_c_locale_end(locale_t before) {
    if (before) freelocale(uselocale(before));
}

double clua_strtod(const char *text, char **end) {
    locale_t before = clua_c_locale_begin();
    double number = strtod(text, end);
    clua_c_locale_end(before);
    return number;
}
