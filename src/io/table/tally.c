#include "io/table/tally.h"

#include "io/table/number.h"
#include "io/table/thousands.h"

static bool is_unit(clua_span cell) {
    static const char *const units[] = {"-",  "%",   "s",   "ms", "us",  "ns",  "min", "m",  "cm", "mm",
                                        "um", "nm",  "km",  "kg", "mg",  "hz",  "khz", "v",  "mv", "ma",
                                        "pa", "kpa", "bar", "ev", "deg", "rad", "m/s", "°c", NULL};
    return *cell.begin == '(' || *cell.begin == '[' || clua_span_is_one_of(cell, units);
}

static bool is_sodium(clua_span cell) {
    return clua_span_length(cell) == 2 && memcmp(cell.begin, "Na", 2) == 0;
}

clua_tally clua_tally_cells(clua_cells cells) {
    clua_tally self = {0};
    for (clua_span cell; clua_cells_next(&cells, &cell);) {
        self.cells++;
        if (clua_span_is_empty(cell)) continue;
        bool number = clua_is_number(cell), placeholder = clua_cell_is_placeholder(cell) && !is_sodium(cell);
        if (self.filled++ == 0) self.number_first = number || placeholder;
        self.last_filled = self.cells;
        self.numbers += number;
        self.spoiled += !number && (placeholder || clua_cell_begins_as_number(cell));
        self.nameless += !number && (placeholder || clua_thousands_in_cell(cell));
        self.units += is_unit(cell);
    }
    return self;
}

clua_tally clua_tally_line(clua_span line, char separator) {
    clua_cells cells = clua_cells_of(line, separator);
    if (!clua_line_is_comment(line)) return clua_tally_cells(cells);
    line = clua_line_trim(line);
    if (!clua_span_skip(&line, separator == ' ' ? "###" : "##")) return (clua_tally){0};
    clua_tally row = clua_tally_cells(cells);
    return row.number_first && row.numbers + row.spoiled == row.filled ? row : (clua_tally){0};
}
