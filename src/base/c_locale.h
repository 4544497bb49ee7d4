/* Numbers and names as text, whatever locale the host has set. */
#ifndef CLUA_BASE_C_LOCALE_H
#define CLUA_BASE_C_LOCALE_H

#include <locale.h>

/* Puts this thread in the C locale, until the second function gets what the first gave. */
locale_t clua_c_locale_begin(void);
void clua_c_locale_end(locale_t before);

/* strtod in that locale. */
double clua_strtod(const char *text, char **end);

#endif
