/* Shapes, and where a view's elements lie. Axes and positions count from 0 here. */
#ifndef CLUA_GRAPH_LAYOUT_H
#define CLUA_GRAPH_LAYOUT_H

#include "base/error.h"

#include <stdint.h>

enum { CLUA_MAX_AXES = 8 };

typedef struct {
    int ndim;
    int64_t lengths[CLUA_MAX_AXES];
} clua_shape;

/* In elements. */
typedef struct {
    clua_shape shape;
    int64_t strides[CLUA_MAX_AXES];
    int64_t offset;
} clua_layout;

typedef struct {
    char text[CLUA_MAX_AXES * 22 + 3];
} clua_shape_text;

/* "(3, 4)", as in `clua_fail(error, "%s", clua_shape_format(shape).text)`. */
clua_shape_text clua_shape_format(const clua_shape *shape);

/* Refuses negative lengths, and more than 2^56 elements, so that byte counts never overflow. */
bool clua_shape_check(const clua_shape *shape, clua_error *error);

static inline int64_t clua_shape_size(const clua_shape *shape) {
    int64_t size = 1;
    for (int axis = 0; axis < shape->ndim; axis++) size *= shape->lengths[axis];
    return size;
}

bool clua_shape_equal(const clua_shape *a, const clua_shape *b);

/* Grows `shape` to what it and `other` broadcast to. */
bool clua_shape_broadcast(clua_shape *shape, const clua_shape *other, clua_error *error);

clua_layout clua_layout_row_major(const clua_shape *shape);
/* The same in place, which spares every operator a copy. */
void clua_layout_set_row_major(clua_layout *layout, const clua_shape *shape);
bool clua_layout_equal(const clua_layout *a, const clua_layout *b);

/* Row-major without gaps, at any offset. */
bool clua_layout_is_contiguous(const clua_layout *layout);

/* Without gaps or repeats, in any order of axes and any direction. */
bool clua_layout_is_dense(const clua_layout *layout);

/* Leaves in `simple`, which is zeroed, the shape and strides without axes of length 1, and with those that
 * step as one merged. */
void clua_layout_simplify(const clua_layout *layout, clua_layout *simple);

/* The layout with every repeating axis (stride 0) cut to one element. */
clua_layout clua_layout_distinct(const clua_layout *layout);

/* The offsets from the lowest element to just past the highest. */
typedef struct {
    int64_t begin, end;
} clua_extent;
clua_extent clua_layout_extent(const clua_layout *layout);

/* The distance between those two elements, as a double so that no strides overflow it. */
double clua_layout_reach(const clua_layout *layout);

/* False only if no byte is in both. The sizes are those of their elements. */
bool clua_layout_may_overlap(const clua_layout *a, size_t a_size, const clua_layout *b, size_t b_size);

/* Each of these changes the layout and returns true, or returns false if no strides can express it. */
bool clua_layout_broadcast(clua_layout *layout, const clua_shape *shape);
bool clua_layout_reshape(clua_layout *layout, const clua_shape *shape);

/* Keeps the first element along the axis. */
void clua_layout_drop_axis(clua_layout *layout, int axis);

/* Axis k becomes what axis `order[k]` was. */
void clua_layout_permute(clua_layout *layout, const int *order);

#endif
