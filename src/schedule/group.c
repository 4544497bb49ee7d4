/* Which kernel stores an entry. It joins a group that does not wait for any of its consumers, and in which
 * each of its uses is of the very element that is being stored there. */
#include "schedule/planner.h"

enum { MOST_CANDIDATES = 16 }; /* of the groups that do not use the entry */

static clua_body *add_body(clua_planner *self, clua_group *group, int64_t size) {
    clua_body *body = clua_body_create(self->arena, size);
    body->group = group;
    return body;
}

static clua_group *add_group(clua_planner *self, clua_step_kind kind, clua_reason reason, int64_t size) {
    clua_group *group = CLUA_NEW(self->arena, clua_group, 1);
    group->step = (clua_step){.kind = kind, .reason = reason};
    group->body = add_body(self, group, size);
    group->older = self->newest;
    return self->newest = group;
}

/* Order between groups */

static void add_edge(clua_planner *self, clua_edge **list, clua_group *group) {
    for (; *list; list = &(*list)->next)
        if ((*list)->group == group) return;
    *list = CLUA_NEW(self->arena, clua_edge, 1);
    (*list)->group = group;
}

/* Makes every other group that uses the entry wait for this one. */
static void feed_consumers(clua_planner *self, int entry, clua_group *producer) {
    for (const clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        if (use->body->group == producer) continue;
        add_edge(self, &producer->consumers, use->body->group);
        add_edge(self, &use->body->group->producers, producer);
    }
}

static void mark_later(const clua_planner *self, const clua_group *group) {
    for (const clua_edge *edge = group->consumers; edge; edge = edge->next) {
        if (edge->group->seen == self->walk) continue;
        edge->group->seen = self->walk;
        mark_later(self, edge->group);
    }
}

/* What is to be stored, as the tests below see it. */
typedef struct placement placement;
struct placement {
    clua_planner *planner;
    int entry;
    int64_t size;       /* of the body that would store it */
    clua_spread spread; /* its length is at least 1 */
    clua_arrangement arrangement;
    bool (*suits)(const placement *self, clua_group *group, bool is_consumer);
};

static bool may_join(const placement *self, clua_group *group, bool is_consumer) {
    return group->seen != self->planner->walk && !group->closed && !clua_group_exceeds(group, 0.75, 0, 0) &&
           self->suits(self, group, is_consumer);
}

static bool is_used_in(const placement *self, const clua_body *body) {
    return clua_is_used_in(self->planner->sites[self->entry].uses, body);
}

static clua_group *find_group(const placement *self) {
    clua_planner *planner = self->planner;
    const clua_value *uses = planner->sites[self->entry].uses;
    planner->walk++;
    for (const clua_value *use = uses; use; use = use->next_use) mark_later(planner, use->body->group);
    for (const clua_value *use = uses; use; use = use->next_use)
        if (may_join(self, use->body->group, true)) return use->body->group;
    clua_group *group = planner->newest;
    for (int tried = 0; group && tried < MOST_CANDIDATES; group = group->older, tried++)
        if (!is_used_in(self, group->body) && !is_used_in(self, group->after) && may_join(self, group, false))
            return group;
    return NULL;
}

/* The index of the first element along the spread axis that a position stands for. */
static const clua_index *spread_index(clua_body *body, const clua_index *index, clua_spread spread,
                                      int64_t size) {
    clua_layout layout = {{2, {size / spread.pitch, spread.pitch}}, {spread.length * spread.pitch, 1}, 0};
    return spread.length == 1 ? index : clua_index_through(body, index, &layout);
}

/* Whether each use in the body is of an element that it would store. */
static bool uses_own_elements(const placement *self, clua_body *body) {
    if (body->size != self->size) return false;
    const clua_index *first = spread_index(body, body->position, self->spread, body->size);
    for (const clua_value *use = self->planner->sites[self->entry].uses; use; use = use->next_use) {
        int64_t offset = use->index->offset;
        bool is_own = clua_index_is_parallel(use->index, first) && offset % self->spread.pitch == 0 &&
                      offset >= 0 && offset / self->spread.pitch < self->spread.length;
        if (use->body == body && !is_own) return false;
    }
    return true;
}

/* Buffers */

static int buffer_for(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    int *stored = &self->plan->stored[entry];
    if (*stored == CLUA_NONE)
        *stored = clua_planner_add_buffer(
            self, (clua_buffer){node->dtype, node->snippet, clua_node_bytes(node), entry, CLUA_NONE});
    return *stored;
}

static void write_entry(clua_planner *self, int entry, clua_value *value, const clua_index *index) {
    clua_body_write(value->body, value, buffer_for(self, entry), index);
}

static void load_elsewhere(clua_planner *self, int entry, const clua_group *group) {
    for (clua_value *use = self->sites[entry].uses; use; use = use->next_use)
        if (use->body->group != group) clua_value_load(use, buffer_for(self, entry), use->index);
}

/* Maps */

static bool same_space(clua_space a, clua_space b) {
    return a.slabs == b.slabs && a.length == b.length && a.columns == b.columns;
}

static clua_arrangement arrange_reduction(const clua_planner *self, int entry) {
    clua_layout leading = clua_survey_leading(self, entry);
    return clua_arrange_fold(self, entry, &leading);
}

/* An epilogue runs in few work-items, so it only takes what follows from reductions like its own. */
static clua_body *body_for_map(const placement *self, clua_group *group, bool is_consumer) {
    bool in_body = is_used_in(self, group->body), in_after = group->after && is_used_in(self, group->after);
    int reduction = self->planner->sites[self->entry].reduction;
    if (in_body && in_after) return NULL;
    if (is_consumer) return in_body ? group->body : group->after;
    if (group->step.kind == CLUA_STEP_MAP) return group->body;
    bool follows = reduction != CLUA_NONE &&
                   same_space(arrange_reduction(self->planner, reduction).space, group->step.space);
    return follows ? group->after : NULL;
}

static bool suits_map(const placement *self, clua_group *group, bool is_consumer) {
    clua_body *body = body_for_map(self, group, is_consumer);
    return body && uses_own_elements(self, body);
}

static bool suits_piece(const placement *self, clua_group *group, bool is_consumer) {
    return !is_consumer && group->step.kind == CLUA_STEP_MAP && group->body->size == self->size;
}

static void place_pieces(clua_planner *self, int entry, clua_reason reason) {
    const clua_node *node = clua_planner_node(self, entry);
    int64_t outer = node->detail->seam.outer;
    clua_layout place = {{2, {outer, 0}}, {node->size / outer, 1}, 0};
    for (int k = 0; k < node->arity; k++, place.offset += place.shape.lengths[1]) {
        placement piece = {self, entry, node->arguments[k]->size, .suits = suits_piece};
        clua_group *group = find_group(&piece);
        clua_body *body = (group ? group : add_group(self, CLUA_STEP_MAP, reason, piece.size))->body;
        place.shape.lengths[1] = piece.size / outer;
        write_entry(self, entry,
                    clua_use(self, clua_trace_argument(self->trace, entry, k), body, body->position),
                    clua_index_through(body, body->position, &place));
        feed_consumers(self, entry, body->group);
    }
    load_elsewhere(self, entry, NULL);
}

static clua_spread spread_of(const clua_planner *self, int entry, int64_t longest) {
    clua_spread spread = self->sites[entry].spread;
    return spread.length > 1 && spread.length <= longest ? spread : (clua_spread){1, 1};
}

static int64_t longest_spread(clua_planner *self, int entry) {
    return self->sites[entry].spread.length ? CLUA_MOST_UNROLLED / (clua_survey_length(self, entry) + 1) : 1;
}

void clua_place_map(clua_planner *self, int entry, clua_reason reason) {
    const clua_node *node = clua_planner_node(self, entry);
    if (clua_choose_pieces(self, entry)) {
        place_pieces(self, entry, reason);
        return;
    }
    clua_spread spread = spread_of(self, entry, longest_spread(self, entry));
    placement map = {self, entry, node->size / spread.length, spread, .suits = suits_map};
    bool is_copy = !clua_node_is_computed(node); /* whose other uses need not wait for it */
    clua_value *uses = self->sites[entry].uses;
    if (is_copy) self->sites[entry].uses = NULL;
    clua_group *group = find_group(&map);
    if (!group) group = add_group(self, CLUA_STEP_MAP, reason, map.size);
    clua_body *body =
        body_for_map(&map, group, is_used_in(&map, group->body) || is_used_in(&map, group->after));
    self->sites[entry].uses = uses;

    const clua_index *first = spread_index(body, body->position, spread, body->size);
    for (int64_t k = 0; k < spread.length; k++) {
        const clua_index *index = clua_index_shift(body, first, k * spread.pitch);
        write_entry(self, entry, clua_use(self, entry, body, index), index);
    }
    if (is_copy) return;
    feed_consumers(self, entry, group);
    load_elsewhere(self, entry, group);
}

/* Folds */

static clua_fold fold_of(const clua_node *node) {
    return (clua_fold){node->snippet, NULL, node->kind == CLUA_NODE_SCAN, node->detail->folding.exclusive};
}

/* Whether the group can hold its rows on chip, with one more fold. */
static bool can_be_rows(const placement *self, const clua_group *group) {
    const clua_device_profile *profile = self->planner->profile;
    clua_fold added = fold_of(clua_planner_node(self->planner, self->entry));
    int count = group->step.fold_count + 1;
    bool fits = self->spread.length == 1 && clua_row_fits(profile, self->arrangement.space, count, &added);
    for (int k = 0; k < group->step.fold_count && fits; k++)
        fits = clua_row_fits(profile, self->arrangement.space, count, &group->folds[k]);
    return fits;
}

/* Whether each use in the body is of the result for its own row, or for a scan of its own position. */
static bool uses_own_row(const placement *self, clua_body *body) {
    clua_space space = self->arrangement.space;
    bool scans = clua_planner_node(self->planner, self->entry)->kind == CLUA_NODE_SCAN;
    clua_layout rows = {{2, {space.slabs, space.length}}, {1, 0}, 0};
    const clua_index *own = scans ? body->position : clua_index_through(body, body->position, &rows);
    for (const clua_value *use = self->planner->sites[self->entry].uses; use; use = use->next_use)
        if (use->body == body && use->index != own) return false;
    return true;
}

static bool suits_fold(const placement *self, clua_group *group, bool is_consumer) {
    const clua_step *step = &group->step;
    clua_space space = self->arrangement.space;
    bool scans = clua_planner_node(self->planner, self->entry)->kind == CLUA_NODE_SCAN;
    bool in_body = is_used_in(self, group->body), in_after = group->after && is_used_in(self, group->after);
    if (group->body->size != space.slabs * space.length * space.columns ||
        step->fold_count + self->spread.length > CLUA_MOST_FOLDS)
        return false;
    if (step->kind == CLUA_STEP_MAP ? !is_consumer : !same_space(step->space, space)) return false;
    if (scans && (!in_body || in_after)) return false;
    if (in_after && (self->spread.length > 1 || !uses_own_elements(self, group->after))) return false;
    if (in_body || step->kind == CLUA_STEP_ROW)
        return can_be_rows(self, group) && uses_own_row(self, group->body);
    return true;
}

/* Whether the group is a map over the results, which can become the reduction's epilogue. */
static bool suits_epilogue(const placement *self, clua_group *group, bool is_consumer) {
    return is_consumer && group->step.kind == CLUA_STEP_MAP && self->spread.length == 1 &&
           uses_own_elements(self, group->body);
}

static clua_group *group_for_reduction(placement *fold, int64_t part) {
    clua_planner *self = fold->planner;
    clua_space space = fold->arrangement.space;
    int64_t items = space.slabs * space.length * space.columns;
    clua_group *group = part ? NULL : find_group(fold);
    fold->suits = suits_epilogue;
    if (!group && !part && (group = find_group(fold))) {
        group->after = group->body;
        group->body = add_body(self, group, items);
    }
    clua_reason reason = self->sites[fold->entry].is_root ? CLUA_APART_RESULT : CLUA_APART_REDUCTION;
    if (!group) group = add_group(self, CLUA_STEP_REDUCE, reason, items);
    if (group->step.kind == CLUA_STEP_MAP) group->step.kind = CLUA_STEP_REDUCE;
    group->closed = (group->part = part) > 0;
    return group;
}

/* Takes a short kept axis out of a reduction whose items spread along it. */
static void narrow(placement *fold, int items, clua_spread *results) {
    clua_planner *self = fold->planner;
    const clua_node *node = clua_planner_node(self, fold->entry);
    int64_t longest = longest_spread(self, items), pitch = 1;
    clua_spread spread =
        spread_of(self, items, longest < CLUA_MOST_FOLDS / 2 ? longest : CLUA_MOST_FOLDS / 2);
    clua_layout leading = clua_survey_leading(self, fold->entry);
    unsigned axes = node->detail->folding.axes;
    for (int axis = leading.shape.ndim - 1; axis >= 0 && spread.length > 1; axis--) {
        int64_t length = leading.shape.lengths[axis];
        if (pitch == spread.pitch && length == spread.length && !(axes >> axis & 1)) {
            leading.shape.lengths[axis] = 1;
            fold->arrangement = clua_arrange_fold(self, fold->entry, &leading);
            fold->spread = spread;
            fold->size /= results->length = length;
            return;
        }
        pitch *= length;
        if (!(axes >> axis & 1)) results->pitch *= length;
    }
    *results = (clua_spread){1, 1};
}

static int add_fold(clua_planner *self, clua_group *group, int entry, const clua_index *index) {
    clua_fold *fold = &group->folds[group->step.fold_count];
    *fold = fold_of(clua_planner_node(self, entry));
    fold->items = clua_use(self, clua_trace_argument(self->trace, entry, 0), group->body, index);
    return group->step.fold_count++;
}

/* Stores the fold's result at an index of the body, and gives it to the entry's uses in the group. */
static void deliver(clua_planner *self, int entry, int fold, clua_body *body, const clua_index *index) {
    clua_value *result = clua_body_add(body, CLUA_VALUE_OPEN, clua_planner_node(self, entry)->dtype, 0);
    clua_expand_result(self, result, entry, fold);
    write_entry(self, entry, result, index);
    for (clua_value *use = self->sites[entry].uses; use; use = use->next_use) {
        if (use->body->group != body->group) continue;
        if (use->body == body->group->body) body->group->step.kind = CLUA_STEP_ROW;
        clua_expand_result(self, use, entry, fold);
    }
}

static clua_group *place_reduction(placement *fold) {
    clua_planner *self = fold->planner;
    int entry = fold->entry;
    fold->arrangement = arrange_reduction(self, entry);
    clua_spread results = {1, 1};
    narrow(fold, clua_trace_argument(self->trace, entry, 0), &results);
    clua_group *group = group_for_reduction(fold, clua_planner_node(self, entry)->detail->folding.part);
    if (!group->after) group->after = add_body(self, group, fold->size);
    clua_body *body = group->body, *after = group->after;
    const clua_index *ordered = clua_index_through(body, body->position, &fold->arrangement.order);
    const clua_index *item = spread_index(body, ordered, fold->spread, body->size);
    const clua_index *result = spread_index(after, after->position, results, after->size);
    for (int64_t k = 0; k < fold->spread.length; k++)
        deliver(self, entry,
                add_fold(self, group, entry, clua_index_shift(body, item, k * fold->spread.pitch)), after,
                clua_index_shift(after, result, k * results.pitch));
    return group;
}

static clua_space scan_space(const clua_folding *folding) {
    clua_space space = {1, 1, 1};
    for (int axis = 0; axis < folding->shape.ndim; axis++)
        *(folding->axes >> axis & 1 ? &space.length
          : folding->axes >> axis   ? &space.slabs
                                    : &space.columns) *= folding->shape.lengths[axis];
    return space;
}

static clua_group *add_scan_group(clua_planner *self, int entry, clua_reason reason) {
    const clua_node *node = clua_planner_node(self, entry);
    clua_group *group = add_group(self, CLUA_STEP_SCAN, reason, node->size);
    group->after = add_body(self, group, node->size);
    group->step.space = scan_space(&node->detail->folding);
    group->closed = true;
    add_fold(self, group, entry, group->body->position);
    return group;
}

static clua_group *place_scan(placement *fold) {
    clua_planner *self = fold->planner;
    int entry = fold->entry;
    fold->arrangement.space = scan_space(&clua_planner_node(self, entry)->detail->folding);
    clua_group *group = find_group(fold);
    if (group) {
        clua_body *body = group->body;
        if (!group->after) group->after = add_body(self, group, fold->arrangement.space.slabs);
        deliver(self, entry, add_fold(self, group, entry, body->position), body, body->position);
        return group;
    }
    group = add_scan_group(self, entry, self->sites[entry].is_root ? CLUA_APART_RESULT : CLUA_APART_SCAN);
    deliver(self, entry, 0, group->after, group->after->position);
    return group;
}

void clua_place_fold(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    placement fold = {self, entry, node->size, {1, 1}, .suits = suits_fold};
    clua_group *group = node->kind == CLUA_NODE_SCAN ? place_scan(&fold) : place_reduction(&fold);
    group->step.space = fold.arrangement.space;
    feed_consumers(self, entry, group);
    load_elsewhere(self, entry, group);
}

/* Products */

static bool is_used_elsewhere(const clua_planner *self, int entry, const clua_group *group) {
    const clua_value *use = self->sites[entry].uses;
    while (use && use->body->group == group) use = use->next_use;
    return use != NULL;
}

static clua_body *add_operand(clua_planner *self, clua_group *group, int operand) {
    clua_body *body = add_body(self, group, clua_planner_node(self, operand)->size);
    clua_body_write(body, clua_use(self, operand, body, body->position), CLUA_NONE, NULL);
    return body;
}

/* A map over the results becomes its epilogue. The sums themselves are then stored only if they are likely to
 * be asked for again, or cost little to store beside what they cost to compute. */
void clua_place_product(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    const clua_site *site = &self->sites[entry];
    clua_group *group = find_group(&(placement){self, entry, node->size, {1, 1}, .suits = suits_epilogue});
    if (!group)
        group = add_group(self, CLUA_STEP_MAP, site->is_root ? CLUA_APART_RESULT : CLUA_APART_PRODUCT,
                          node->size);
    clua_body *after = group->after = group->body;
    group->body = add_operand(self, group, clua_trace_argument(self->trace, entry, 0));
    group->right = add_operand(self, group, clua_trace_argument(self->trace, entry, 1));
    group->step.kind = CLUA_STEP_PRODUCT, group->step.product = node->detail->product;
    group->closed = true;

    bool is_deep =
        node->detail->product.depth >= CLUA_DEEP_PRODUCT && node->arguments[0]->dtype == node->dtype;
    if (site->is_root || is_used_elsewhere(self, entry, group) || self->trace->entries[entry].popularity ||
        is_deep)
        write_entry(self, entry, clua_body_add(after, CLUA_VALUE_RESULT, node->dtype, 0), after->position);
    for (clua_value *use = site->uses; use; use = use->next_use)
        if (use->body == after) clua_value_define(use, CLUA_VALUE_RESULT, 0);
    feed_consumers(self, entry, group);
    load_elsewhere(self, entry, group);
}

/* Effects */

static clua_layout target_layout(const clua_planner *self, int target) {
    clua_layout layout = clua_node_layout(clua_planner_node(self, target));
    layout.offset = self->trace->entries[target].offset;
    return layout;
}

static void place_store(clua_planner *self, int entry, const clua_node *node) {
    clua_body *body = add_group(self, CLUA_STEP_MAP, CLUA_APART_WRITE, node->size)->body;
    clua_layout first = target_layout(self, clua_trace_argument(self->trace, entry, 1));
    clua_layout order = clua_memory_order(&first);
    const clua_index *index = clua_index_through(body, body->position, &order);
    for (int k = 0; k < node->arity; k += 2) {
        int target = clua_trace_argument(self->trace, entry, k + 1);
        clua_layout layout = target_layout(self, target);
        clua_body_write(body, clua_use(self, clua_trace_argument(self->trace, entry, k), body, index),
                        self->trace->entries[target].memory, clua_index_through(body, index, &layout));
    }
}

static clua_group *place_kernel(clua_planner *self, int entry, const clua_node *node) {
    clua_group *group = add_group(self, CLUA_STEP_KERNEL, CLUA_APART_WRITE, node->size);
    clua_step *step = &group->step;
    int items = clua_trace_argument(self->trace, entry, 0);
    step->skeleton = node->detail->skeleton;
    clua_layout leading = clua_survey_leading(self, items), order = clua_memory_order(&leading);
    const clua_index *index = group->body->position;
    if (step->skeleton.any_order) index = clua_index_through(group->body, index, &order);
    group->folds[step->fold_count++] =
        (clua_fold){node->arguments[0]->snippet, clua_use(self, items, group->body, index), false, false};
    for (int k = 1; k < node->arity; k++)
        step->extras[step->extra_count++] =
            self->trace->entries[clua_trace_argument(self->trace, entry, k)].memory;
    return group;
}

static clua_value *use_argument(clua_planner *self, int entry, int k, clua_body *body) {
    return clua_use(self, clua_trace_argument(self->trace, entry, k), body, body->position);
}

static void place_loop(clua_planner *self, int entry, const clua_node *node) {
    clua_group *group = add_group(self, CLUA_STEP_LOOP, CLUA_APART_RESULT, node->size);
    clua_body *firsts = group->body, *turn = group->after = add_body(self, group, node->size);
    group->closed = true;
    group->step.skeleton.numbers[1] = node->offset;
    clua_body_write(turn, use_argument(self, entry, 0, turn), CLUA_NONE, NULL);
    for (int k = 1; k < node->arity; k += 3) {
        int target = self->trace->entries[clua_trace_argument(self->trace, entry, k + 2)].memory;
        clua_body_write(firsts, use_argument(self, entry, k, firsts), target, firsts->position);
        clua_body_write(turn, use_argument(self, entry, k + 1, turn), CLUA_NONE, NULL);
    }
}

static void call_for_effect(clua_planner *self, int entry, clua_body *body) {
    clua_body_write(body, clua_use(self, entry, body, body->position), CLUA_NONE, NULL);
    body->group->closed = true;
}

void clua_place_effect(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    if (node->kind == CLUA_NODE_STORE)
        place_store(self, entry, node);
    else if (node->kind == CLUA_NODE_LOOP)
        place_loop(self, entry, node);
    else if (node->kind == CLUA_NODE_KERNEL)
        place_kernel(self, entry, node)->closed = true;
    else if (node->kind == CLUA_NODE_SCAN)
        call_for_effect(self, clua_trace_argument(self->trace, entry, 1),
                        add_scan_group(self, entry, CLUA_APART_WRITE)->after);
    else
        call_for_effect(self, entry, add_group(self, CLUA_STEP_MAP, CLUA_APART_WRITE, node->size)->body);
}
