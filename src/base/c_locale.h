/* Numbers and names as text, whatever locale the host has set. */
#ifndef CLUA_BASE_C_LOCALE_H
#define CLUA_BASE_C_LOCALE_H

#include <locale.h>

/* For `uselocale` and the functions that end in _l. It lasts as long as the process. */
locale_t clua_c_locale(void);

/* strtod in that locale. */
double clua_strtod(const char *text, char **end);

#endif
