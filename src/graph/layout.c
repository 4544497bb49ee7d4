#include "graph/layout.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

clua_shape_text clua_shape_format(const clua_shape *shape) {
    clua_shape_text out = {"("};
    size_t used = 1;
    for (int axis = 0; axis < shape->ndim; axis++)
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%" PRId64, axis ? ", " : "",
                                 shape->lengths[axis]);
    out.text[used] = ')';
    return out;
}

bool clua_shape_check(const clua_shape *shape, clua_error *error) {
    const int64_t most = (int64_t)1 << 56;
    int64_t size = 1;
    for (int axis = 0; axis < shape->ndim; axis++) {
        int64_t length = shape->lengths[axis];
        if (length < 0)
            return clua_fail(error, "shape %s has a negative length", clua_shape_format(shape).text);
        if (length && (__builtin_mul_overflow(size, length, &size) || size > most))
            return clua_fail(error, "shape %s is too large: the limit is 2^56 elements",
                             clua_shape_format(shape).text);
    }
    return true;
}

bool clua_shape_equal(const clua_shape *a, const clua_shape *b) {
    if (a->ndim != b->ndim) return false;
    for (int axis = 0; axis < a->ndim; axis++)
        if (a->lengths[axis] != b->lengths[axis]) return false;
    return true;
}

bool clua_shape_broadcast(clua_shape *shape, const clua_shape *other, clua_error *error) {
    if (other->ndim == 0 || clua_shape_equal(shape, other)) return true;
    if (shape->ndim == 0) return *shape = *other, true;
    const clua_shape *shorter = shape->ndim < other->ndim ? shape : other;
    clua_shape joint = shorter == shape ? *other : *shape;
    for (int axis = 0; axis < shorter->ndim; axis++) {
        int64_t length = shorter->lengths[axis], *into = &joint.lengths[joint.ndim - shorter->ndim + axis];
        if (*into == 1) *into = length;
        if (length != 1 && length != *into)
            return clua_fail(error, "shapes %s and %s do not broadcast", clua_shape_format(shape).text,
                             clua_shape_format(other).text);
    }
    *shape = joint;
    return clua_shape_check(shape, error);
}

void clua_layout_set_row_major(clua_layout *layout, const clua_shape *shape) {
    layout->shape = *shape, layout->offset = 0;
    memset(layout->strides, 0, sizeof layout->strides);
    int64_t stride = 1;
    for (int axis = shape->ndim - 1; axis >= 0; axis--) {
        layout->strides[axis] = stride;
        if (shape->lengths[axis]) stride *= shape->lengths[axis];
    }
}

clua_layout clua_layout_row_major(const clua_shape *shape) {
    clua_layout layout;
    clua_layout_set_row_major(&layout, shape);
    return layout;
}

bool clua_layout_equal(const clua_layout *a, const clua_layout *b) {
    if (a->offset != b->offset || !clua_shape_equal(&a->shape, &b->shape)) return false;
    for (int axis = 0; axis < a->shape.ndim; axis++)
        if (a->shape.lengths[axis] > 1 && a->strides[axis] != b->strides[axis]) return false;
    return true;
}

bool clua_layout_is_contiguous(const clua_layout *layout) {
    int64_t stride = 1;
    bool contiguous = true;
    for (int axis = layout->shape.ndim - 1; axis >= 0; stride *= layout->shape.lengths[axis--])
        contiguous &= layout->shape.lengths[axis] == 1 || layout->strides[axis] == stride;
    return contiguous || stride == 0;
}

void clua_layout_simplify(const clua_layout *layout, clua_layout *simple) {
    int last = -1;
    for (int axis = 0; axis < layout->shape.ndim; axis++) {
        int64_t length = layout->shape.lengths[axis];
        if (length == 1) continue;
        if (last < 0 || (uint64_t)simple->strides[last] != (uint64_t)layout->strides[axis] * (uint64_t)length)
            simple->shape.lengths[++last] = 1;
        simple->shape.lengths[last] *= length;
        simple->strides[last] = layout->strides[axis];
    }
    simple->shape.ndim = last + 1;
}

bool clua_layout_is_dense(const clua_layout *layout) {
    int64_t size = clua_shape_size(&layout->shape);
    for (int64_t covered = 1; covered < size;) {
        int axis = layout->shape.ndim - 1;
        while (axis >= 0 && (layout->shape.lengths[axis] == 1 || llabs(layout->strides[axis]) != covered))
            axis--;
        if (axis < 0) return false;
        covered *= layout->shape.lengths[axis];
    }
    return true;
}

clua_layout clua_layout_distinct(const clua_layout *layout) {
    clua_layout distinct = *layout;
    for (int axis = 0; axis < layout->shape.ndim; axis++)
        if (layout->strides[axis] == 0 && layout->shape.lengths[axis] > 1) distinct.shape.lengths[axis] = 1;
    return distinct;
}

clua_extent clua_layout_extent(const clua_layout *layout) {
    clua_extent extent = {layout->offset, layout->offset + 1};
    for (int axis = 0; axis < layout->shape.ndim; axis++) {
        if (layout->shape.lengths[axis] == 0) return (clua_extent){layout->offset, layout->offset};
        int64_t reach = (layout->shape.lengths[axis] - 1) * layout->strides[axis];
        *(reach < 0 ? &extent.begin : &extent.end) += reach;
    }
    return extent;
}

double clua_layout_reach(const clua_layout *layout) {
    double reach = 0;
    for (int axis = 0; axis < layout->shape.ndim; axis++)
        reach += fabs((double)(layout->shape.lengths[axis] - 1) * (double)layout->strides[axis]);
    return reach;
}

/* How far the elements spread once their offsets are taken modulo `period`, at most. */
static int64_t spread_within(const clua_layout *layout, int64_t period) {
    int64_t spread = 1;
    for (int axis = 0; axis < layout->shape.ndim; axis++)
        if (layout->strides[axis] % period)
            spread += (layout->shape.lengths[axis] - 1) * llabs(layout->strides[axis]);
    return spread;
}

/* Whether the views keep to different parts of every period, as two columns of a matrix do. The periods tried
 * are a's strides. */
static bool interleave(const clua_layout *a, const clua_layout *b, int64_t distance) {
    for (int axis = 0; axis < a->shape.ndim; axis++) {
        int64_t period = llabs(a->strides[axis]);
        if (period < 2) continue;
        int64_t gap = (distance % period + period) % period;
        if (spread_within(a, period) <= gap && gap + spread_within(b, period) <= period) return true;
    }
    return false;
}

bool clua_layout_may_overlap(const clua_layout *a, size_t a_size, const clua_layout *b, size_t b_size) {
    clua_extent first = clua_layout_extent(a), second = clua_layout_extent(b);
    if (first.begin == first.end || second.begin == second.end) return false;
    if (first.end * (int64_t)a_size <= second.begin * (int64_t)b_size) return false;
    if (second.end * (int64_t)b_size <= first.begin * (int64_t)a_size) return false;
    return a_size != b_size || !interleave(a, b, second.begin - first.begin);
}

bool clua_layout_broadcast(clua_layout *layout, const clua_shape *shape) {
    int added = shape->ndim - layout->shape.ndim;
    if (added < 0) return false;
    clua_layout wide = {.shape = *shape, .offset = layout->offset};
    for (int axis = added; axis < shape->ndim; axis++) {
        int64_t length = layout->shape.lengths[axis - added];
        if (length == shape->lengths[axis])
            wide.strides[axis] = layout->strides[axis - added];
        else if (length != 1)
            return false;
    }
    *layout = wide;
    return true;
}

/* From the last axis, each new axis takes its elements out of a run: old axes that step evenly as one. */
bool clua_layout_reshape(clua_layout *layout, const clua_shape *shape) {
    clua_layout result = clua_layout_row_major(shape);
    result.offset = layout->offset;
    int64_t run = 1, step = 1;
    int old = layout->shape.ndim;
    for (int axis = clua_shape_size(shape) ? shape->ndim - 1 : -1; axis >= 0; axis--) {
        int64_t length = shape->lengths[axis];
        while (run % length) {
            old--;
            if (layout->shape.lengths[old] == 1) continue;
            if (run == 1) step = layout->strides[old];
            if (layout->strides[old] != step * run) return false;
            run *= layout->shape.lengths[old];
        }
        result.strides[axis] = step;
        step *= length;
        run /= length;
    }
    *layout = result;
    return true;
}

void clua_layout_drop_axis(clua_layout *layout, int axis) {
    for (layout->shape.ndim--; axis < layout->shape.ndim; axis++) {
        layout->shape.lengths[axis] = layout->shape.lengths[axis + 1];
        layout->strides[axis] = layout->strides[axis + 1];
    }
}

void clua_layout_permute(clua_layout *layout, const int *order) {
    clua_layout before = *layout;
    for (int axis = 0; axis < before.shape.ndim; axis++) {
        layout->shape.lengths[axis] = before.shape.lengths[order[axis]];
        layout->strides[axis] = before.strides[order[axis]];
    }
}
