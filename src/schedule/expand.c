#include "schedule/planner.h"

static bool takes_buffer(const clua_node *node) {
    return node->kind != CLUA_NODE_CONSTANT && node->kind != CLUA_NODE_POSITION &&
           node->kind != CLUA_NODE_STATE;
}

clua_value *clua_use(clua_planner *self, int entry, clua_body *body, const clua_index *index) {
    const clua_node *node = clua_planner_node(self, entry);
    clua_site *site = &self->sites[entry];
    bool everywhere =
        node->kind == CLUA_NODE_CONSTANT || node->kind == CLUA_NODE_POINTER || node->kind == CLUA_NODE_TARGET;
    if (everywhere || node->size == 1)
        index = body->size == 1 ? body->position : clua_index_constant(body, 0);
    for (clua_value *use = site->uses; use; use = use->next_use)
        if (use->index == index && use->body == body) return use;
    body->buffer_count += takes_buffer(node) && !clua_is_used_in(site->uses, body);
    clua_value *use = clua_body_add(body, CLUA_VALUE_OPEN, node->dtype, 0);
    use->entry = entry;
    use->index = index;
    use->snippet = node->snippet;
    use->next_use = site->uses;
    return site->uses = use;
}

static clua_value *use_argument(clua_planner *self, const clua_value *use, int k, const clua_index *index) {
    return clua_use(self, clua_trace_argument(self->trace, use->entry, k), use->body, index);
}

/* The use's index through its node's layout. */
static const clua_index *locate(const clua_planner *self, const clua_value *use) {
    clua_layout layout = clua_node_layout(clua_planner_node(self, use->entry));
    layout.offset = self->trace->entries[use->entry].offset;
    return clua_index_through(use->body, use->index, &layout);
}

static void expand_elementwise(clua_planner *self, clua_value *use, const clua_node *node) {
    clua_value_define(use, node->kind == CLUA_NODE_OP ? CLUA_VALUE_OP : CLUA_VALUE_CALL, node->arity);
    use->op = node->op;
    use->function = node->dtype == CLUA_ITEM ? "lift" : NULL;
    for (int k = 0; k < node->arity; k++) use->arguments[k] = use_argument(self, use, k, use->index);
}

static void expand_gather(clua_planner *self, clua_value *use, const clua_node *node) {
    clua_value *offset = use_argument(self, use, 1, use->index);
    clua_value_define(use, CLUA_VALUE_OP, 2);
    use->op = CLUA_OP_GATHERED;
    use->arguments[0] = offset;
    use->arguments[1] =
        use_argument(self, use, 0, clua_index_gathered(use->body, offset, node->arguments[0]->size));
}

/* Windows and joins */

static clua_value *test_guards(clua_body *body, const clua_view_into *view) {
    clua_value *all = NULL;
    for (int k = 0; k < view->guard_count; k++) {
        clua_value *inside = clua_body_add(body, CLUA_VALUE_OPEN, CLUA_BOOL, 0), *earlier = all;
        clua_value_locate(inside, CLUA_VALUE_INSIDE, view->guards[k]->operand);
        inside->variable = view->guards[k];
        all = earlier ? clua_body_add(body, CLUA_VALUE_OP, CLUA_BOOL, 2) : inside;
        if (earlier) all->op = CLUA_OP_LOGICAL_AND, all->arguments[0] = earlier, all->arguments[1] = inside;
    }
    return all;
}

static clua_value *choose(const clua_view_into *view, clua_value *inner, clua_value *outer) {
    clua_value *choice = clua_body_add(inner->body, CLUA_VALUE_CHOOSE, inner->dtype, 3);
    choice->arguments[0] = test_guards(inner->body, view);
    choice->arguments[1] = inner;
    choice->arguments[2] = outer;
    return choice;
}

static clua_value *expand_window(clua_planner *self, const clua_value *use, const clua_node *node) {
    clua_view_into view = clua_index_into(use->body, use->index, &node->detail->window);
    if (!view.index) return use_argument(self, use, 1, use->index);
    clua_value *inner = use_argument(self, use, 0, view.index);
    return view.guard_count ? choose(&view, inner, use_argument(self, use, 1, use->index)) : inner;
}

static clua_value *expand_join(clua_planner *self, const clua_value *use, const clua_node *node) {
    clua_seam seam = node->detail->seam;
    clua_window window = {{3, {seam.outer, node->size / seam.outer / seam.inner, seam.inner}},
                          .lengths = {seam.outer, 0, seam.inner}};
    clua_value *chosen = NULL;
    for (int k = 0; k < node->arity; k++, window.firsts[1] -= window.lengths[1]) {
        window.lengths[1] = node->arguments[k]->size / seam.outer / seam.inner;
        clua_view_into view = clua_index_into(use->body, use->index, &window);
        if (!view.index) continue;
        clua_value *piece = use_argument(self, use, k, view.index);
        chosen = chosen && view.guard_count ? choose(&view, piece, chosen) : piece;
    }
    return chosen;
}

/* Folds */

static clua_value *call_fold(clua_body *body, const clua_snippet *fold, const char *function, int arity) {
    clua_value *call = clua_body_add(body, CLUA_VALUE_CALL, CLUA_ITEM, arity);
    call->snippet = fold;
    call->function = function;
    return call;
}

static void finish(clua_value *value, const clua_node *node, clua_value *item) {
    if (node->dtype == CLUA_ITEM) {
        clua_value_alias(value, item);
        return;
    }
    clua_value_define(value, CLUA_VALUE_CALL, 1);
    value->snippet = node->snippet;
    value->function = "finish";
    value->arguments[0] = item;
}

void clua_expand_result(clua_planner *self, clua_value *value, int entry, int fold) {
    const clua_node *node = clua_planner_node(self, entry);
    bool exclusive = node->detail->folding.exclusive;
    clua_value *item =
        clua_body_add(value->body, exclusive ? CLUA_VALUE_PREVIOUS : CLUA_VALUE_RESULT, CLUA_ITEM, 0);
    item->snippet = node->snippet;
    item->fold = fold;
    finish(value, node, item);
}

/* In row-major order from the neutral item, wherever it is computed, so that it always has the same bits. */
static void expand_short_reduction(clua_planner *self, clua_value *use, const clua_node *node) {
    const clua_folding *folding = &node->detail->folding;
    clua_layout kept = clua_layout_row_major(&folding->shape), folded = kept;
    for (int axis = 0; axis < kept.shape.ndim; axis++)
        (folding->axes >> axis & 1 ? &kept : &folded)->shape.lengths[axis] = 1;
    const clua_index *first = clua_index_through(use->body, use->index, &kept);
    clua_value *total = call_fold(use->body, node->snippet, "neutral", 0);
    for (int64_t k = 0; k < clua_shape_size(&folded.shape); k++) {
        int64_t offset = clua_index_through(use->body, clua_index_constant(use->body, k), &folded)->offset;
        clua_value *next = call_fold(use->body, node->snippet, "combine", 2);
        next->arguments[0] = total;
        next->arguments[1] = use_argument(self, use, 0, clua_index_shift(use->body, first, offset));
        total = next;
    }
    finish(use, node, total);
}

void clua_expand(clua_planner *self, clua_value *use) {
    const clua_entry *entry = &self->trace->entries[use->entry];
    const clua_node *node = entry->node;
    use->body->buffer_count -= takes_buffer(node) && !clua_is_used_in(use->next_use, use->body);
    if (use->kind != CLUA_VALUE_OPEN) return;
    switch (node->kind) {
    case CLUA_NODE_LOAD: clua_value_load(use, entry->memory, locate(self, use)); break;
    case CLUA_NODE_POINTER:
    case CLUA_NODE_TARGET:
        use->kind = CLUA_VALUE_POINTER, use->buffer = entry->memory, use->body->buffer_count++;
        use->index = clua_index_constant(use->body, entry->offset);
        use->is_written = node->kind == CLUA_NODE_TARGET;
        break;
    case CLUA_NODE_POSITION: clua_value_locate(use, CLUA_VALUE_POSITION, locate(self, use)); break;
    case CLUA_NODE_CONSTANT: use->kind = CLUA_VALUE_CONSTANT; break;
    case CLUA_NODE_ITEM:
    case CLUA_NODE_PREVIOUS:
        use->kind = node->kind == CLUA_NODE_ITEM ? CLUA_VALUE_RESULT : CLUA_VALUE_PREVIOUS;
        use->snippet = use->body->group->folds[0].snippet;
        break;
    case CLUA_NODE_STATE: use->kind = CLUA_VALUE_STATE, use->fold = (int)node->offset; break;
    case CLUA_NODE_VIEW: clua_value_alias(use, use_argument(self, use, 0, locate(self, use))); break;
    case CLUA_NODE_WINDOW: clua_value_alias(use, expand_window(self, use, node)); break;
    case CLUA_NODE_JOIN: clua_value_alias(use, expand_join(self, use, node)); break;
    case CLUA_NODE_GATHER: expand_gather(self, use, node); break;
    case CLUA_NODE_REDUCE: expand_short_reduction(self, use, node); break;
    default: expand_elementwise(self, use, node); break;
    }
}
