/* Storing costs a trip through memory, and not storing costs arithmetic for each element that is computed
 * more than once. */
#include "schedule/planner.h"

enum {
    CPU_RUN = 16, /* what is uniform along a run is computed once for about so many positions */
    GPU_RUN = 4,
    RELUCTANCE = 8, /* to store what is far larger than its inputs */
    SHORT_FORMULA = 6,
};

static int64_t trip_cost(const clua_node *node) {
    return CLUA_TRIP_COST + CLUA_TRIP_COST_A_BYTE * (int64_t)clua_node_element_size(node);
}

static bool fits_memory(const clua_planner *self, const clua_node *node) {
    return clua_node_bytes(node) <= (size_t)self->profile->memory / 8;
}

static bool outgrows_inputs(const clua_planner *self, int entry) {
    size_t bytes = clua_node_bytes(clua_planner_node(self, entry));
    return bytes > CLUA_SMALL_BYTES && bytes / CLUA_GROWTH > self->sites[entry].input_bytes;
}

/* Whether the use is in a kernel that can compute the entry's reduction as it goes, once for each row. */
static bool is_once_a_row(clua_planner *self, int entry, const clua_value *use) {
    int reduction = self->sites[entry].reduction;
    if (reduction == CLUA_NONE) return false;
    const clua_node *node = clua_planner_node(self, reduction);
    clua_layout leading = clua_survey_leading(self, reduction);
    clua_space space = clua_arrange(self->profile, &leading, node->detail->folding.axes, false).space;
    clua_layout rows = {{2, {space.slabs, space.length}}, {1, 0}, 0};
    return use->body->size == space.slabs * space.length &&
           clua_row_fits(self->profile, space, 1, &(clua_fold){.snippet = node->snippet}) &&
           use->index == clua_index_through(use->body, use->body->position, &rows);
}

typedef struct {
    double elements; /* that all the uses compute */
    int uses;
    bool overflows; /* one of their kernels has no room for the entry's arguments */
} demand;

static bool is_full(const clua_group *group, int buffers, int64_t values) {
    const clua_body *body = group->body, *after = group->after;
    return body->buffer_count + (after ? after->buffer_count : 0) + buffers > CLUA_MOST_BUFFERS ||
           body->value_count + (after ? after->value_count : 0) + values > CLUA_MOST_VALUES;
}

static demand measure_demand(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    clua_run run = {self->profile->cpu_shapes, GPU_RUN};
    double size = (double)node->size;
    demand total = {0};
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) total.uses++;
    int64_t values = (int64_t)total.uses * (node->kind == CLUA_NODE_REDUCE ? 3 * CLUA_SHORT_AXIS : node->arity);
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        double elements = (double)use->body->size;
        if (elements > size && clua_index_access(use->index, run) == CLUA_ACCESS_UNIFORM)
            elements /= run.cpu ? CPU_RUN : GPU_RUN;
        if (elements < size && (double)use->body->size > size) elements = size;
        total.elements += !is_once_a_row(self, entry, use) ? elements : total.elements ? 0 : size;
        total.overflows |= is_full(use->body->group, node->arity - 1, values);
    }
    return total;
}

/* What a kernel wastes at each position by computing every piece and choosing one. */
static bool has_costly_pieces(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    return clua_survey_cost(self, entry) * (node->arity - 1) / node->arity > trip_cost(node);
}

bool clua_choose_pieces(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (node->kind != CLUA_NODE_JOIN) return false;
    bool alike = true;
    for (int k = 1; k < node->arity; k++) alike &= node->arguments[k]->size == node->arguments[0]->size;
    return alike || has_costly_pieces(self, entry);
}

/* So that `x = x * k; print(x:sum())` does not make a longer kernel each time round. */
static bool is_popular(clua_planner *self, int entry) {
    clua_popularity popularity = self->trace->entries[entry].popularity;
    const clua_site *site = &self->sites[entry];
    if (popularity == CLUA_ASKED_RARELY || !site->exposed) return false;
    if (site->input_bytes && !outgrows_inputs(self, entry)) return true;
    if (site->input_bytes && popularity != CLUA_ASKED_IN_A_LOOP) return false;
    return clua_survey_cost(self, entry) >= SHORT_FORMULA && fits_memory(self, clua_planner_node(self, entry));
}

static bool is_cheaper_stored(clua_planner *self, int entry, demand wanted) {
    const clua_node *node = clua_planner_node(self, entry);
    double size = (double)node->size, price = size * (double)trip_cost(node);
    if (wanted.elements <= size) return false;
    if (outgrows_inputs(self, entry)) {
        if (!fits_memory(self, node)) return false;
        price *= RELUCTANCE;
    }
    if (wanted.uses == 1) price += self->profile->cpu_shapes ? CLUA_CPU_LAUNCH_COST : CLUA_GPU_LAUNCH_COST;
    return (wanted.elements - size) * (double)clua_survey_cost(self, entry) > price;
}

bool clua_choose_to_store(clua_planner *self, int entry, clua_reason *reason) {
    const clua_node *node = clua_planner_node(self, entry);
    if (!clua_node_is_computed(node) || node->dtype >= CLUA_DTYPES || node->kind == CLUA_NODE_VIEW) return false;
    demand wanted = measure_demand(self, entry);
    bool is_mostly_used = wanted.elements >= (double)node->size / 4;
    if (wanted.overflows)
        *reason = CLUA_APART_SIZE;
    else if (is_mostly_used && is_popular(self, entry))
        *reason = CLUA_APART_POPULAR;
    else if (node->kind != CLUA_NODE_WINDOW && is_cheaper_stored(self, entry, wanted))
        *reason = wanted.uses > 1 ? CLUA_APART_REPEATED : CLUA_APART_BROADCAST;
    else if (node->kind == CLUA_NODE_JOIN && is_mostly_used && fits_memory(self, node) &&
             has_costly_pieces(self, entry))
        *reason = CLUA_APART_PIECES;
    return *reason != CLUA_APART_RESULT;
}
