/* Stable sorting. NaN counts as larger than every number, and the two zeros as equal. */
#ifndef CLUA_OPS_SORT_H
#define CLUA_OPS_SORT_H

#include "graph/array.h"

/* Sorts a real array of one axis or more along its last. The result is row-major, and holds the elements, or
 * `with_places` the int64 positions from 1 where they stood. */
bool clua_array_sort(const clua_array *array, bool descending, bool with_places, clua_array *result,
                     clua_error *error);

#endif
