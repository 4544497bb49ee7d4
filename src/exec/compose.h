/* Making pending arrays. Shapes and dtypes are checked now; the work waits until something needs it. */
#ifndef CLUA_EXEC_COMPOSE_H
#define CLUA_EXEC_COMPOSE_H

#include "exec/operand.h"

/* `context` serves when no operand is an array. */
bool clua_array_apply(clua_context *context, clua_op op, const clua_operand *operands, clua_array *result,
                      clua_error *error);

/* Refuses a value that does not fit. */
bool clua_array_full(clua_context *context, clua_dtype dtype, const clua_shape *shape, clua_scalar value,
                     clua_array *result, clua_error *error);

/* An int64 array of the offsets that the layout gives its elements. */
bool clua_array_offsets(clua_context *context, const clua_layout *layout, clua_array *result,
                        clua_error *error);

/* The array shifted and extended as the window, whose lengths this fills in, says. It is not empty. With
 * CLUA_BORDER_FILL, `around` has its dtype, and one element or the window's shape. */
bool clua_array_window(const clua_array *array, const clua_array *around, clua_window *window,
                       clua_array *result, clua_error *error);

/* Up to CLUA_MAX_CALL_OPERANDS arrays of one dtype and context, each with the elements of a section of
 * `shape` along the axis. */
bool clua_array_join(const clua_array *const *pieces, int count, const clua_shape *shape, int axis,
                     clua_array *result, clua_error *error);

/* The array's elements at those row-major offsets, which are int64 and in range. */
bool clua_array_gather(const clua_array *array, const clua_array *offsets, clua_array *result,
                       clua_error *error);

/* A view if strides can express it, else a view of a copy. The sizes are equal. */
bool clua_array_reshape(const clua_array *array, const clua_shape *shape, clua_array *result,
                        clua_error *error);

#endif
