#include "schedule/planner.h"

#include <stdlib.h>

enum {
    MOST_SURVEYED = 64, /* nodes in one estimate, which keeps planning linear */
    BOUNDLESS_COST = 1 << 16,
    BORDER_COST = 3,
    GATHER_COST = 8,
    WORTH_SPREADING = 12,
};

static bool is_elementwise(const clua_node *node) {
    return node->kind == CLUA_NODE_OP || node->kind == CLUA_NODE_CALL;
}

static bool first_sight(clua_planner *self, int entry) {
    bool first = self->sites[entry].seen != self->walk;
    self->sites[entry].seen = self->walk;
    return first;
}

static int64_t folded_length(const clua_node *node) {
    const clua_folding *folding = &node->detail->folding;
    int64_t length = 1;
    for (int axis = 0; axis < folding->shape.ndim; axis++)
        if (folding->axes >> axis & 1) length *= folding->shape.lengths[axis];
    return length;
}

/* Costs */

static int64_t own_cost(const clua_node *node) {
    switch (node->kind) {
    case CLUA_NODE_LOAD:
    case CLUA_NODE_POSITION: return CLUA_LOAD_COST;
    case CLUA_NODE_OP: return clua_ops[node->op].cost;
    case CLUA_NODE_CALL: return node->snippet->cost;
    case CLUA_NODE_WINDOW: return BORDER_COST;
    case CLUA_NODE_JOIN: return (int64_t)BORDER_COST * node->arity;
    case CLUA_NODE_GATHER: return GATHER_COST;
    default: return 0;
    }
}

/* What lies under one is computed once for a run of positions, or else is stored. */
static bool is_wide_broadcast(const clua_node *node) {
    return node->kind == CLUA_NODE_VIEW && node->size > CLUA_SHORT_AXIS * node->arguments[0]->size;
}

static int64_t cost_under(clua_planner *self, int entry, int *budget, bool is_top) {
    const clua_node *node = clua_planner_node(self, entry);
    const clua_site *site = &self->sites[entry];
    if (!first_sight(self, entry) || node->kind == CLUA_NODE_CONSTANT) return 0;
    if (!is_top && (site->is_long || site->is_root)) return CLUA_LOAD_COST;
    if (--*budget < 0) return BOUNDLESS_COST;
    int64_t cost = own_cost(node);
    for (int k = 0; k < node->arity && cost < BOUNDLESS_COST; k++)
        cost += cost_under(self, clua_trace_argument(self->trace, entry, k), budget, false);
    if (node->kind == CLUA_NODE_REDUCE) cost *= folded_length(node);
    if (is_wide_broadcast(node) && cost > CLUA_LOAD_COST) cost = CLUA_LOAD_COST + cost / CLUA_GPU_RUN;
    return cost < BOUNDLESS_COST ? cost : BOUNDLESS_COST;
}

int64_t clua_survey_cost(clua_planner *self, int entry) {
    int budget = MOST_SURVEYED;
    self->walk++;
    return cost_under(self, entry, &budget, true);
}

static size_t distinct_bytes(const clua_node *node) {
    clua_layout layout = clua_node_layout(node), distinct = clua_layout_distinct(&layout);
    return (size_t)clua_shape_size(&distinct.shape) * clua_node_element_size(node);
}

/* Views of one block are taken to overlap, as a stencil's do. */
static size_t bytes_under(clua_planner *self, int entry, const clua_body *body, int *budget, bool is_top) {
    const clua_node *node = clua_planner_node(self, entry);
    const clua_site *site = &self->sites[entry];
    if ((!is_top && clua_is_used_in(site->uses, body)) || !first_sight(self, entry)) return 0;
    if (node->block) {
        int *seen = &self->memories_seen[self->trace->entries[entry].memory], last = *seen;
        return (*seen = self->walk) == last ? 0 : distinct_bytes(node);
    }
    if (!is_top && node->kind != CLUA_NODE_VIEW &&
        (site->is_long || site->is_root || site->uses || --*budget < 0))
        return clua_node_bytes(node) < site->input_bytes ? clua_node_bytes(node) : site->input_bytes;
    size_t bytes = 0;
    if (!is_elementwise(node)) body = NULL; /* what it needs is at other positions */
    for (int k = 0; k < node->arity; k++)
        bytes += bytes_under(self, clua_trace_argument(self->trace, entry, k), body, budget, false);
    return bytes;
}

size_t clua_survey_bytes(clua_planner *self, int entry, const clua_body *body) {
    int budget = MOST_SURVEYED;
    self->walk++;
    return bytes_under(self, entry, body, &budget, true);
}

static int64_t count_alongside(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (!first_sight(self, entry) || node->kind == CLUA_NODE_CONSTANT) return 0;
    int64_t count = 1;
    for (int k = 0; k < node->arity && is_elementwise(node); k++)
        count += count_alongside(self, clua_trace_argument(self->trace, entry, k));
    return count;
}

int64_t clua_survey_length(clua_planner *self, int entry) {
    self->walk++;
    return count_alongside(self, entry);
}

static bool is_long(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (node->kind != CLUA_NODE_REDUCE) return clua_node_accumulates(node);
    int64_t length = folded_length(node);
    if (length > CLUA_SHORT_AXIS || node->detail->folding.part) return true;
    return length * clua_survey_length(self, clua_trace_argument(self->trace, entry, 0)) > CLUA_MOST_UNROLLED;
}

/* Sites */

static size_t leading_bytes(const clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (node->kind == CLUA_NODE_LOAD || node->kind == CLUA_NODE_VIEW) return distinct_bytes(node);
    return node->kind > CLUA_NODE_VIEW ? clua_node_bytes(node) : 0;
}

static clua_spread find_spread(clua_planner *self, int entry) {
    const clua_layout layout = clua_node_layout(clua_planner_node(self, entry));
    int source = clua_trace_argument(self->trace, entry, 0);
    int64_t pitch = 1;
    for (int axis = layout.shape.ndim - 1; axis >= 0; pitch *= layout.shape.lengths[axis--]) {
        if (layout.strides[axis] != 0 || layout.shape.lengths[axis] > CLUA_SHORT_AXIS) continue;
        const clua_site *site = &self->sites[source];
        bool is_costly = clua_planner_node(self, source)->kind == CLUA_NODE_REDUCE ||
                         clua_survey_cost(self, source) >= WORTH_SPREADING;
        if (is_costly && !site->is_long && !site->is_root)
            return (clua_spread){layout.shape.lengths[axis], pitch};
    }
    return (clua_spread){0};
}

static void inherit(clua_planner *self, clua_site *site, const clua_site *argument) {
    if (leading_bytes(self, argument->leading) > leading_bytes(self, site->leading))
        site->leading = argument->leading;
    if (site->reduction == CLUA_NONE) site->reduction = argument->reduction;
    if (!site->spread.length) site->spread = argument->spread;
}

static void survey_entry(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    clua_site *site = &self->sites[entry];
    site->is_long = is_long(self, entry);
    site->leading = entry;
    site->reduction = site->is_long && node->kind == CLUA_NODE_REDUCE ? entry : CLUA_NONE;
    site->input_bytes = node->block ? distinct_bytes(node) : 0;
    if (node->kind == CLUA_NODE_VIEW) site->spread = find_spread(self, entry);
    for (int k = 0; k < node->arity; k++) {
        const clua_site *argument = &self->sites[clua_trace_argument(self->trace, entry, k)];
        if (argument->input_bytes > site->input_bytes) site->input_bytes = argument->input_bytes;
        if (is_elementwise(node) && node->arguments[k]->size == node->size) inherit(self, site, argument);
    }
}

void clua_survey(clua_planner *self) {
    for (int entry = 0; entry < self->trace->count; entry++) survey_entry(self, entry);
}

/* Orders */

clua_layout clua_survey_leading(const clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    bool folds = clua_node_is_fold(node);
    const clua_node *leading = clua_planner_node(
        self, self->sites[folds ? clua_trace_argument(self->trace, entry, 0) : entry].leading);
    clua_layout layout = clua_layout_row_major(&(clua_shape){1, {leading->size}});
    if (leading->kind == CLUA_NODE_LOAD || leading->kind == CLUA_NODE_VIEW)
        layout = clua_node_layout(leading);
    if (!folds || clua_layout_reshape(&layout, &node->detail->folding.shape)) return layout;
    return clua_layout_row_major(&node->detail->folding.shape);
}

static uint64_t pace(const clua_layout *layout, int axis) {
    bool moves = layout->shape.lengths[axis] > 1 && layout->strides[axis];
    return moves ? (uint64_t)llabs(layout->strides[axis]) : UINT64_MAX;
}

/* The axes by falling stride. Those that the layout does not move along come first. */
static void order_by_stride(const clua_layout *layout, int *axes, int count) {
    for (int k = 1; k < count; k++) {
        int axis = axes[k], place = k;
        for (; place > 0 && pace(layout, axes[place - 1]) < pace(layout, axis); place--)
            axes[place] = axes[place - 1];
        axes[place] = axis;
    }
}

clua_layout clua_memory_order(const clua_layout *layout) {
    int order[CLUA_MAX_AXES] = {0, 1, 2, 3, 4, 5, 6, 7};
    order_by_stride(layout, order, layout->shape.ndim);
    clua_layout offsets = clua_layout_row_major(&layout->shape);
    clua_layout_permute(&offsets, order);
    return offsets;
}

static bool is_folded(unsigned axes, int axis) {
    return axes >> axis & 1;
}

/* The first kept axis that should count among the columns, or the number of axes if none should. Columns suit
 * an input whose neighbours in memory go to different results, unless they are too few to occupy a GPU. */
static int find_first_column(const clua_device_profile *profile, const clua_layout *leading, unsigned axes) {
    enum { FEW_COLUMNS = 64, SMALL_INPUT = 1 << 20 };
    const clua_shape *shape = &leading->shape;
    int order[CLUA_MAX_AXES] = {0, 1, 2, 3, 4, 5, 6, 7}, first = shape->ndim;
    order_by_stride(leading, order, shape->ndim);
    if (shape->ndim == 0 || is_folded(axes, order[shape->ndim - 1])) return shape->ndim;

    int64_t columns = 1;
    for (int fastest = order[shape->ndim - 1]; first > 0; first--) {
        if (first <= fastest && is_folded(axes, first - 1)) break;
        if (!is_folded(axes, first - 1)) columns *= shape->lengths[first - 1];
    }
    bool too_few = !profile->cpu_shapes && columns < FEW_COLUMNS && clua_shape_size(shape) <= SMALL_INPUT;
    return too_few ? shape->ndim : first;
}

clua_arrangement clua_arrange(const clua_device_profile *profile, const clua_layout *leading, unsigned axes,
                              bool commutes) {
    enum { SLAB, FOLDED, COLUMN, ROLES };
    const clua_shape *shape = &leading->shape;
    int first_column = find_first_column(profile, leading, axes), order[CLUA_MAX_AXES], placed = 0,
        ends[ROLES];
    int64_t sizes[ROLES] = {1, 1, 1};
    for (int role = 0; role < ROLES; role++) {
        for (int axis = 0; axis < shape->ndim; axis++) {
            if (role != (is_folded(axes, axis) ? FOLDED : axis < first_column ? SLAB : COLUMN)) continue;
            order[placed++] = axis;
            sizes[role] *= shape->lengths[axis];
        }
        ends[role] = placed;
    }
    if (commutes) order_by_stride(leading, order + ends[SLAB], ends[FOLDED] - ends[SLAB]);
    clua_arrangement arrangement = {{sizes[SLAB], sizes[FOLDED], sizes[COLUMN]},
                                    clua_layout_row_major(shape)};
    clua_layout_permute(&arrangement.order, order);
    return arrangement;
}

clua_arrangement clua_arrange_fold(const clua_planner *self, int entry, const clua_layout *leading) {
    const clua_node *node = clua_planner_node(self, entry);
    const clua_folding *folding = &node->detail->folding;
    int64_t length = folded_length(node);
    if (length > CLUA_SHORT_AXIS || folding->part)
        return clua_arrange(self->profile, leading, folding->axes, node->snippet->commutes);
    int order[CLUA_MAX_AXES], placed = 0;
    for (int kept = 0; kept < 2; kept++)
        for (int axis = 0; axis < leading->shape.ndim; axis++)
            if (is_folded(folding->axes, axis) != kept) order[placed++] = axis;
    clua_arrangement arrangement = {{1, length, clua_shape_size(&leading->shape) / length},
                                    clua_layout_row_major(&leading->shape)};
    clua_layout_permute(&arrangement.order, order);
    return arrangement;
}
