/* Decimal numbers to and from text, whatever the C locale is. */
#ifndef CLUA_IO_NUMBER_H
#define CLUA_IO_NUMBER_H

#include "graph/scalar.h"
#include "io/span.h"

typedef struct {
    double value;     /* correctly rounded */
    uint64_t digits;  /* without the mark, if they are `exact` */
    int64_t exponent; /* the power of ten that scales them */
    bool negative, exact;
    bool is_integer; /* it is written as digits alone */
    char mark;       /* its decimal point or comma, or 0 */
    bool groupable;  /* that mark could as well separate thousands: 12,345 but not 0,345 or 12,34 */
} clua_number;

/* Reads the decimal number, nan or inf that the text begins with, and returns its end, or NULL. Its mark is a
 * point or `mark`. */
const char *clua_number_scan(clua_span text, char mark, clua_number *number);

/* False unless all of the text is such a number, with a point or a comma. */
static inline bool clua_number_parse(clua_span text, clua_number *number) {
    return clua_number_scan(text, ',', number) == text.end;
}

static inline bool clua_is_number(clua_span text) {
    return clua_number_parse(text, &(clua_number){0});
}

/* False unless it is exactly a value of that integer or bool dtype, whose bits it then gives. */
bool clua_number_to_integer(const clua_number *number, clua_dtype dtype, uint64_t *bits);

enum { CLUA_NUMBER_SIZE = 40 };

/* Writes a real element with as few digits as read back to the same bits, and returns the length. */
size_t clua_number_format(clua_dtype dtype, const void *element, char text[static CLUA_NUMBER_SIZE]);

#endif
