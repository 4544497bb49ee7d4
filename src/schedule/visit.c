/* The planner's one walk over a trace, which planner.h describes. */
#include "schedule/planner.h"

static void add_known_buffers(clua_planner *self) {
    const clua_trace *trace = self->trace;
    for (int k = 0; k < trace->memory_count; k++)
        clua_planner_add_buffer(self, (clua_buffer){trace->memories[k].dtype, NULL, 0, CLUA_NONE, CLUA_NONE});
    for (int entry = 0; entry < trace->count; entry++) self->plan->stored[entry] = CLUA_NONE;
    for (int k = 0; k < trace->root_count; k++) {
        int entry = trace->roots[k];
        const clua_node *node = clua_planner_node(self, entry);
        self->sites[entry].is_root = self->sites[entry].exposed = true;
        if (node->dtype == CLUA_VOID) continue;
        clua_buffer buffer = {node->dtype, node->snippet, clua_node_bytes(node), entry, k};
        int added = clua_planner_add_buffer(self, buffer);
        if (self->plan->stored[entry] == CLUA_NONE) self->plan->stored[entry] = added;
    }
}

static void visit(clua_planner *self, int entry) {
    const clua_node *node = clua_planner_node(self, entry);
    clua_site *site = &self->sites[entry];
    if ((!site->uses && !site->is_root) || (node->size == 0 && node->kind != CLUA_NODE_POINTER)) return;
    clua_reason reason = CLUA_APART_RESULT;
    if (node->dtype == CLUA_VOID && site->is_root)
        clua_place_effect(self, entry);
    else if (node->kind == CLUA_NODE_PRODUCT)
        clua_place_product(self, entry);
    else if (site->is_long || clua_choose_loop(self, entry))
        clua_place_fold(self, entry);
    else if (site->is_root || (reason = clua_choose_to_store(self, entry)) != CLUA_APART_RESULT)
        clua_place_map(self, entry, reason);

    bool shields = self->plan->stored[entry] != CLUA_NONE && self->trace->entries[entry].popularity;
    for (int k = 0; k < node->arity; k++)
        self->sites[clua_trace_argument(self->trace, entry, k)].exposed |=
            !shields && (site->exposed || !self->trace->entries[entry].popularity);
    for (clua_value *use = site->uses; use; use = use->next_use) clua_expand(self, use);
}

/* After its producers. The recursion is no deeper than the graph is tall. */
static void add_group(clua_planner *self, clua_group *group) {
    if (group->seen == self->walk) return;
    group->seen = self->walk;
    for (clua_edge *edge = group->producers; edge; edge = edge->next) add_group(self, edge->group);
    clua_step step = group->step;
    step.body = group->body, step.after = group->after, step.right = group->right, step.folds = group->folds;
    step.run.cpu = step.kind == CLUA_STEP_KERNEL ? step.skeleton.cpu : self->profile->cpu_shapes;
    switch (step.kind) {
    case CLUA_STEP_REDUCE: clua_shape_reduce(self, step, group->part); break;
    case CLUA_STEP_ROW: clua_shape_row(self, step); break;
    case CLUA_STEP_SCAN: clua_shape_scan(self, step); break;
    case CLUA_STEP_PRODUCT: clua_shape_product(self, step); break;
    case CLUA_STEP_LOOP: clua_shape_loop(self, step); break;
    default: clua_shape_map(self, step); break;
    }
}

const clua_plan *clua_plan_make(clua_arena *arena, const clua_trace *trace,
                                const clua_device_profile *profile) {
    clua_plan *plan = CLUA_NEW(arena, clua_plan, 1);
    plan->memory_count = trace->memory_count;
    plan->stored = CLUA_NEW(arena, int, trace->count);
    clua_planner self = {.arena = arena,
                         .trace = trace,
                         .profile = profile,
                         .sites = CLUA_NEW(arena, clua_site, trace->count),
                         .memories_seen = CLUA_NEW(arena, int, trace->memory_count),
                         .plan = plan,
                         .last_step = &plan->steps};
    add_known_buffers(&self);
    clua_survey(&self);
    for (int entry = trace->count - 1; entry >= 0; entry--) visit(&self, entry);
    self.walk++;
    for (clua_group *group = self.newest; group; group = group->older) add_group(&self, group);
    return plan;
}
