/* Storing costs a trip through memory, and not storing costs arithmetic for each element that is computed
 * more than once. */
#include "schedule/planner.h"

enum {
    RELUCTANCE = 8, /* to store what is far larger than its inputs */
    SHORT_FORMULA = 6,
};

static int64_t trip_cost(const clua_node *node) {
    return CLUA_TRIP_COST + CLUA_TRIP_COST_PER_BYTE * (int64_t)clua_node_element_size(node);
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
    bool overflows; /* one of the uses' kernels has no room for the entry's arguments */
} demand;

/* Whether a later use is in the same kernel. */
static bool shares_kernel(const clua_value *use) {
    const clua_value *other = use->next_use;
    while (other && other->body->group != use->body->group) other = other->next_use;
    return other != NULL;
}

/* Whether a later use is at the same place but for the spread axis. */
static bool shares_place(const clua_value *use, clua_spread spread) {
    for (const clua_value *other = use->next_use; other; other = other->next_use)
        if (other->body == use->body && clua_index_is_parallel(other->index, use->index) &&
            (other->index->offset - use->index->offset) % spread.pitch == 0)
            return true;
    return false;
}

static double elements_for(const clua_planner *self, int entry, const clua_value *use) {
    clua_run run = {self->profile->cpu_shapes, CLUA_GPU_RUN};
    clua_spread spread = self->sites[entry].spread;
    double size = (double)clua_planner_node(self, entry)->size, elements = (double)use->body->size;
    if (spread.length && elements * (double)spread.length <= size)
        return shares_place(use, spread) ? 0 : elements * (double)spread.length;
    if (elements <= size || clua_index_access(use->index, run) != CLUA_ACCESS_UNIFORM) return elements;
    elements /= run.cpu ? CLUA_CPU_RUN : CLUA_GPU_RUN;
    return elements > size ? elements : size;
}

static demand measure_demand(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    double size = (double)node->size;
    demand total = {0};
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) total.uses++;
    int64_t values =
        (int64_t)total.uses * (node->kind == CLUA_NODE_REDUCE ? 3 * CLUA_SHORT_AXIS : node->arity);
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        total.elements += !is_once_a_row(self, entry, use) ? elements_for(self, entry, use)
                          : total.elements                 ? 0
                                                           : size;
        total.overflows |= clua_group_exceeds(use->body->group, 1, node->arity - 1, values);
    }
    return total;
}

/* Whether the join only says which piece each use is of, so that storing it would be a plain copy. */
static bool is_taken_apart(const clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (node->kind != CLUA_NODE_JOIN || node->detail->seam.outer > 1) return false;
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        clua_extent extent = clua_index_extent(use->index);
        for (int64_t k = 0, seam = 0; k < node->arity; k++)
            if ((seam += node->arguments[k]->size) > extent.begin && seam < extent.end) return false;
    }
    return true;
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

static bool is_broadcast(const clua_planner *self, int entry) {
    const clua_value *use = self->sites[entry].uses;
    while (use && use->body->size > clua_planner_node(self, entry)->size) use = use->next_use;
    return use == NULL;
}

/* So that `x = x * k; print(x:sum())` does not make a longer kernel each time round. */
static bool is_popular(clua_planner *self, int entry) {
    clua_popularity popularity = self->trace->entries[entry].popularity;
    const clua_site *site = &self->sites[entry];
    if (popularity == CLUA_ASKED_RARELY || !site->exposed) return false;
    if (site->input_bytes && !outgrows_inputs(self, entry))
        return !is_broadcast(self, entry) || clua_survey_cost(self, entry) >= SHORT_FORMULA;
    if (site->input_bytes && popularity != CLUA_ASKED_IN_A_LOOP) return false;
    return clua_survey_cost(self, entry) >= SHORT_FORMULA &&
           fits_memory(self, clua_planner_node(self, entry));
}

/* The first kernel can write it in passing, and the others then read that in place of its inputs. */
static bool saves_traffic(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    double own = (double)clua_node_bytes(node), saved = own, most = 0;
    if (!self->sites[entry].uses || !self->sites[entry].uses->next_use) return false;
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        if (use->body->size != node->size || shares_kernel(use)) continue;
        double bytes = (double)clua_survey_bytes(self, entry, use->body);
        saved += bytes - own;
        if (bytes > most) most = bytes;
    }
    if (most == 0) return false;
    saved -= most;
    return own <= CLUA_SMALL_BYTES ? saved >= own : saved > 1.5 * own;
}

static bool saves_arithmetic(clua_planner *self, int entry, demand wanted) {
    const clua_node *node = clua_planner_node(self, entry);
    double size = (double)node->size, price = size * (double)trip_cost(node);
    if (wanted.elements <= size) return false;
    if (outgrows_inputs(self, entry)) {
        if (!fits_memory(self, node)) return false;
        price *= RELUCTANCE;
    }
    int64_t cost = clua_survey_cost(self, entry);
    if (is_broadcast(self, entry)) {
        if (cost < SHORT_FORMULA) return false;
        price += CLUA_LAUNCH_COST;
    }
    return (wanted.elements - size) * (double)cost > price;
}

static bool is_tangled(const clua_planner *self, int entry) {
    const clua_value *use = self->sites[entry].uses;
    while (use && clua_index_weight(use->index) <= CLUA_HEAVIEST_INDEX) use = use->next_use;
    return use != NULL;
}

/* Products read float16 as it lies, since they would spend longer on converting it than on multiplying. */
static bool slows_product(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        int64_t rereads = clua_product_rereads(self, use);
        if (rereads && (rereads > CLUA_MOST_REREADS || node->dtype == CLUA_FLOAT16 ||
                        clua_survey_cost(self, entry) > CLUA_COSTLIEST_OPERAND))
            return fits_memory(self, node) || !outgrows_inputs(self, entry);
    }
    return false;
}

clua_reason clua_choose_to_store(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (!clua_node_is_computed(node) || node->dtype >= CLUA_DTYPES || node->dependence)
        return CLUA_APART_RESULT;
    if (is_tangled(self, entry)) return CLUA_APART_SIZE;
    if (node->kind == CLUA_NODE_VIEW) return CLUA_APART_RESULT;
    demand wanted = measure_demand(self, entry);
    bool is_mostly_used = wanted.elements >= (double)node->size / 4;
    if (wanted.overflows) return CLUA_APART_SIZE;
    if (is_mostly_used && slows_product(self, entry)) return CLUA_APART_OPERAND;
    if (is_mostly_used && is_popular(self, entry)) return CLUA_APART_POPULAR;
    if (node->kind == CLUA_NODE_WINDOW || is_taken_apart(self, entry)) return CLUA_APART_RESULT;
    if (saves_traffic(self, entry) || saves_arithmetic(self, entry, wanted))
        return is_broadcast(self, entry) ? CLUA_APART_BROADCAST : CLUA_APART_REPEATED;
    bool has_pieces = node->kind == CLUA_NODE_JOIN && is_mostly_used && fits_memory(self, node);
    return has_pieces && has_costly_pieces(self, entry) ? CLUA_APART_PIECES : CLUA_APART_RESULT;
}

/* It is a result, or all that uses it is a map over its results, which can follow it in one kernel. */
bool clua_choose_loop(const clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    const clua_value *use = self->sites[entry].uses;
    if (node->kind != CLUA_NODE_REDUCE || node->arguments[0]->size <= node->size ||
        node->arguments[0]->size > CLUA_FEW_ITEMS)
        return false;
    if (!use) return true;
    const clua_group *group = use->body->group;
    return !use->next_use && use->index == use->body->position && use->body->size == node->size &&
           group->step.kind == CLUA_STEP_MAP && !group->closed && !self->sites[entry].is_root;
}
