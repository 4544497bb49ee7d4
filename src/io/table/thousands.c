#include "io/table/thousands.h"

/* Also the no-break and thin spaces and the curly apostrophe, byte by byte. */
static const char digits_and_marks[] = "0123456789.,' \xc2\xa0\xe2\x80\xaf\x89\x99";

bool clua_thousands_in_cell(clua_span cell) {
    bool three = false;
    clua_span_skip(&cell, "-");
    for (size_t run = 0; cell.begin < cell.end; cell.begin++) {
        if (!strchr(digits_and_marks, *cell.begin)) return false;
        run = clua_is_digit(*cell.begin) ? run + 1 : 0;
        three |= run == 3 && (cell.begin + 1 == cell.end || !clua_is_digit(cell.begin[1]));
    }
    return three;
}

clua_span clua_thousands_find(clua_span line) {
    for (bool fraction = false; line.begin < line.end;) {
        clua_span lead = clua_span_take_digits(&line), rest = line;
        bool leads =
            !fraction && !clua_span_is_empty(lead) && clua_span_length(lead) <= 3 && *lead.begin != '0';
        if (leads && clua_span_skip(&rest, " ") && clua_span_length(clua_span_take_digits(&rest)) == 3)
            return (clua_span){lead.begin, rest.begin};
        fraction = line.begin < line.end && *line.begin++ == '.';
    }
    return line;
}
