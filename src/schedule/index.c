#include "schedule/index.h"

#include "base/integers.h"

#include <stdlib.h>

/* Leaves room for a skeleton to step a tile past the end. */
#define NARROW_LIMIT (INT32_MAX - (1 << 24))

clua_extent clua_index_extent(const clua_index *index) {
    clua_extent extent = {index->offset, index->offset + 1};
    for (int k = 0; k < index->count; k++) {
        int64_t reach = (index->terms[k].variable->extent - 1) * index->terms[k].stride;
        *(reach < 0 ? &extent.begin : &extent.end) += reach;
    }
    return extent;
}

int64_t clua_index_weight(const clua_index *index) {
    int64_t weight = 0;
    for (int k = 0; k < index->count; k++) weight += index->terms[k].variable->weight;
    return weight;
}

bool clua_index_is_parallel(const clua_index *a, const clua_index *b) {
    if (a->count != b->count) return false;
    for (int k = 0; k < a->count; k++)
        if (a->terms[k].variable != b->terms[k].variable || a->terms[k].stride != b->terms[k].stride)
            return false;
    return true;
}

/* Variables */

static clua_variable *find_variable(clua_body *body, clua_variable wanted) {
    clua_variable *found = body->variables;
    while (found && (found->kind != wanted.kind || found->extent != wanted.extent ||
                     found->base != wanted.base || found->divisor != wanted.divisor ||
                     found->wraps != wanted.wraps || found->operand != wanted.operand ||
                     found->border != wanted.border || found->value != wanted.value))
        found = found->next;
    if (found) return found;
    wanted.id = body->variable_count++;
    wanted.next = body->variables;
    wanted.weight = 1 + (wanted.base      ? wanted.base->weight
                         : wanted.operand ? clua_index_weight(wanted.operand)
                                          : 0);
    body->wide |= wanted.extent > NARROW_LIMIT;
    if (wanted.operand) {
        clua_extent extent = clua_index_extent(wanted.operand);
        body->wide |= extent.begin < -NARROW_LIMIT / 2 || extent.end > NARROW_LIMIT ||
                      (wanted.kind == CLUA_VARIABLE_BORDER && wanted.extent > NARROW_LIMIT / 2);
    }
    return body->variables = clua_arena_copy(body->arena, &wanted, sizeof wanted);
}

/* `base / divisor % modulus`. */
static clua_variable *find_digit(clua_body *body, clua_variable *base, int64_t divisor, int64_t modulus) {
    int64_t whole = clua_divide_up(base->extent, divisor);
    if (divisor == 1 && modulus >= whole) return base;
    return find_variable(body,
                         (clua_variable){CLUA_VARIABLE_DIGIT, .extent = modulus < whole ? modulus : whole,
                                         .base = base, .divisor = divisor, .wraps = modulus < whole});
}

/* `variable % radix` and `variable / radix`, as digits of the variable's own base where they are such. */
static void split_variable(clua_body *body, clua_variable *variable, int64_t radix, clua_variable **low,
                           clua_variable **high) {
    bool refines = variable->base && (!variable->wraps || variable->extent % radix == 0);
    clua_variable *base = refines ? variable->base : variable;
    int64_t divisor = refines ? variable->divisor : 1;
    *low = find_digit(body, base, divisor, radix);
    *high = find_digit(body, base, divisor * radix, clua_divide_up(variable->extent, radix));
}

/* Sums */

static void remove_term(clua_index *index, int place) {
    for (index->count--; place < index->count; place++) index->terms[place] = index->terms[place + 1];
}

static const clua_index *intern(clua_body *body, clua_index *index);
static void add_term(clua_body *body, clua_index *index, clua_variable *variable, int64_t stride);

/* Makes the index one variable, plus a constant. Its values are known to lie within `bounds`. */
static void collapse(clua_body *body, clua_index *index, clua_extent bounds) {
    index->offset -= bounds.begin;
    clua_variable sum = {CLUA_VARIABLE_SUM, .extent = bounds.end - bounds.begin,
                         .operand = intern(body, index)};
    index->offset = bounds.begin;
    index->count = 0;
    add_term(body, index, find_variable(body, sum), 1);
}

static void add_term(clua_body *body, clua_index *index, clua_variable *variable, int64_t stride) {
    if (stride == 0 || variable->extent <= 1) return;
    if (index->count == CLUA_MAX_TERMS) collapse(body, index, clua_index_extent(index));
    int place = 0;
    while (place < index->count && index->terms[place].variable->id < variable->id) place++;
    if (place < index->count && index->terms[place].variable == variable) {
        if ((index->terms[place].stride += stride) == 0) remove_term(index, place);
        return;
    }
    for (int k = index->count++; k > place; k--) index->terms[k] = index->terms[k - 1];
    index->terms[place] = (clua_term_of_index){variable, stride};
}

static void add_multiple(clua_body *body, clua_index *index, const clua_index *other, int64_t factor) {
    index->offset += other->offset * factor;
    for (int k = 0; k < other->count; k++)
        add_term(body, index, other->terms[k].variable, other->terms[k].stride * factor);
}

static bool continues(clua_term_of_index low, clua_term_of_index high) {
    return low.variable->wraps && high.variable->base == low.variable->base &&
           high.variable->divisor == low.variable->divisor * low.variable->extent &&
           (uint64_t)high.stride == (uint64_t)low.stride * (uint64_t)low.variable->extent;
}

/* Joins two neighbouring digits that count as one. False if there are none. */
static bool merge_digits(clua_body *body, clua_index *index) {
    for (int first = 0; first < index->count; first++) {
        for (int second = 0; second < index->count; second++) {
            clua_term_of_index low = index->terms[first], high = index->terms[second];
            if (!continues(low, high)) continue;
            remove_term(index, first > second ? first : second);
            remove_term(index, first > second ? second : first);
            int64_t modulus = low.variable->extent * high.variable->extent;
            add_term(body, index, find_digit(body, low.variable->base, low.variable->divisor, modulus),
                     low.stride);
            return true;
        }
    }
    return false;
}

static const clua_index *intern(clua_body *body, clua_index *index) {
    while (merge_digits(body, index)) continue;
    for (const clua_index *known = body->indexes; known; known = known->next)
        if (known->offset == index->offset && clua_index_is_parallel(known, index)) return known;
    clua_extent extent = clua_index_extent(index);
    body->wide |= extent.end - extent.begin > NARROW_LIMIT;
    index->next = body->indexes;
    return body->indexes = clua_arena_copy(body->arena, index, sizeof *index);
}

/* Division */

/* Leaves the index's quotient in it. False, and nothing is changed, if the remainder's terms could carry. */
static bool divide(clua_body *body, clua_index *index, int64_t length, clua_index *remainder) {
    clua_index quotient = {0};
    *remainder = (clua_index){0};
    for (int k = 0; k < index->count; k++) {
        clua_variable *variable = index->terms[k].variable, *high;
        int64_t stride = index->terms[k].stride, step = llabs(stride);
        if (step < length && length % step == 0 && variable->extent > length / step) {
            split_variable(body, variable, length / step, &variable, &high);
            add_term(body, &quotient, high, stride / step);
        }
        add_term(body, &quotient, variable, stride / length);
        add_term(body, remainder, variable, stride % length);
    }
    clua_extent spread = clua_index_extent(remainder);
    int64_t least = ((index->offset + spread.begin) % length + length) % length;
    if (least + (spread.end - spread.begin) > length) return false;
    remainder->offset = least - spread.begin;
    quotient.offset = (index->offset - remainder->offset) / length;
    *index = quotient;
    return true;
}

/* The index along each axis of the shape. */
static void unravel(clua_body *body, const clua_index *index, const clua_shape *shape, clua_index *along) {
    clua_index rest = *index;
    int64_t size = clua_shape_size(shape);
    for (int axis = shape->ndim - 1; axis >= 0; size /= shape->lengths[axis--]) {
        int64_t length = shape->lengths[axis];
        if (length == size) {
            along[axis] = length > 1 ? rest : (clua_index){0};
            continue;
        }
        if (divide(body, &rest, length, &along[axis])) continue;
        collapse(body, &rest, (clua_extent){0, size});
        divide(body, &rest, length, &along[axis]);
    }
}

/* What bodies ask for */

static const clua_index *index_of(clua_body *body, clua_variable variable) {
    clua_index index = {0};
    add_term(body, &index, find_variable(body, variable), 1);
    return intern(body, &index);
}

/* A single position is a variable too, so that one kernel serves every size. */
clua_body *clua_body_create(clua_arena *arena, int64_t size) {
    clua_body *body = CLUA_NEW(arena, clua_body, 1);
    body->arena = arena;
    body->size = size;
    clua_variable *position =
        find_variable(body, (clua_variable){CLUA_VARIABLE_POSITION, .extent = body->size});
    body->position = intern(body, &(clua_index){.count = 1, .terms = {{position, 1}}});
    return body;
}

const clua_index *clua_index_constant(clua_body *body, int64_t offset) {
    return intern(body, &(clua_index){.offset = offset});
}

const clua_index *clua_index_shift(clua_body *body, const clua_index *index, int64_t offset) {
    if (offset == 0) return index;
    clua_index shifted = *index;
    shifted.offset += offset;
    return intern(body, &shifted);
}

const clua_index *clua_index_gathered(clua_body *body, clua_value *value, int64_t extent) {
    return index_of(body, (clua_variable){CLUA_VARIABLE_GATHERED, .extent = extent, .value = value});
}

const clua_index *clua_index_through(clua_body *body, const clua_index *index, const clua_layout *layout) {
    if (clua_layout_is_contiguous(layout)) return clua_index_shift(body, index, layout->offset);
    clua_layout simple = {0};
    clua_layout_simplify(layout, &simple);
    clua_index along[CLUA_MAX_AXES], result = {.offset = layout->offset};
    unravel(body, index, &simple.shape, along);
    for (int axis = 0; axis < simple.shape.ndim; axis++)
        add_multiple(body, &result, &along[axis], simple.strides[axis]);
    return intern(body, &result);
}

clua_view_into clua_index_into(clua_body *body, const clua_index *index, const clua_window *window) {
    clua_view_into view = {0};
    clua_index along[CLUA_MAX_AXES], result = {0};
    unravel(body, index, &window->shape, along);
    int64_t stride = 1;
    for (int axis = window->shape.ndim - 1; axis >= 0; stride *= window->lengths[axis--]) {
        int64_t length = window->lengths[axis], first = window->firsts[axis];
        along[axis].offset += first;
        clua_extent extent = clua_index_extent(&along[axis]);
        bool whole = first >= 0 && first + window->shape.lengths[axis] <= length;
        if (whole || (extent.begin >= 0 && extent.end <= length)) {
            add_multiple(body, &result, &along[axis], stride);
            continue;
        }
        if (window->border == CLUA_BORDER_FILL && (extent.end <= 0 || extent.begin >= length)) return view;
        clua_variable *inner = find_variable(body, (clua_variable){CLUA_VARIABLE_BORDER, .extent = length,
                                                                   .operand = intern(body, &along[axis]),
                                                                   .border = window->border});
        if (window->border == CLUA_BORDER_FILL) view.guards[view.guard_count++] = inner;
        add_term(body, &result, inner, stride);
    }
    view.index = intern(body, &result);
    return view;
}
