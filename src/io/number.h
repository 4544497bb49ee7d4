/* Decimal numbers to and from text, whatever the C locale is. */
#ifndef CLUA_IO_NUMBER_H
#define CLUA_IO_NUMBER_H

#include "graph/scalar.h"
#include "io/span.h"

typedef struct {
    double value; /* correctly rounded */
    bool negative;
    bool whole; /* it is exactly `magnitude`, with its sign */
    uint64_t magnitude;
    bool is_integer; /* it is written as digits alone */
    char mark;       /* its decimal point or comma, or 0 */
    bool groupable;  /* that mark could as well separate thousands: 12,345 but not 0,345 or 12,34 */
} clua_number;

/* False unless all of the text is a decimal number, nan or inf. */
bool clua_number_parse(clua_span text, clua_number *number);

static inline bool clua_is_number(clua_span text) {
    return clua_number_parse(text, &(clua_number){0});
}

enum { CLUA_NUMBER_SIZE = 40 };

/* Writes a real element with as few digits as read back to the same bits, and returns the length. */
size_t clua_number_format(clua_dtype dtype, const void *element, char text[static CLUA_NUMBER_SIZE]);

#endif
