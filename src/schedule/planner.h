/* What the scheduler's files share. It visits the trace from its roots down, so that it knows all the uses
 * of an entry, each a body and an index, by the time that it decides whether to store it:
 *
 *     survey.c   first, from the leaves up: what each entry is like, and what computing it would cost
 *     choose.c   whether an entry is stored or computed wherever it is used
 *     group.c    which kernel stores it
 *     expand.c   what one use becomes, in terms of uses of the entry's arguments
 *     map.c, reduce.c, row.c, scan.c, product.c   last: the skeleton and the launch size for each group */
#ifndef CLUA_SCHEDULE_PLANNER_H
#define CLUA_SCHEDULE_PLANNER_H

#include "schedule/index.h"
#include "schedule/limits.h"
#include "schedule/plan.h"

/* A short axis along which costly work is broadcast. A kernel that takes the whole axis at each position does
 * that work once. `pitch` is the elements between its neighbours. */
typedef struct {
    int64_t length, pitch;
} clua_spread;

/* What is known of an entry. */
typedef struct {
    bool is_root;
    bool is_long;       /* a fold or product that has a loop of its own, and so is computed once */
    bool exposed;       /* reached other than through what is stored for its popularity */
    int leading;        /* the load or view, at the same positions, whose order is worth following */
    int reduction;      /* a long one that it derives from at the same positions, or CLUA_NONE */
    size_t input_bytes; /* of the largest memory under it */
    clua_spread spread;
    clua_value *uses;
    int seen;
} clua_site;

typedef struct clua_edge {
    struct clua_group *group;
    struct clua_edge *next;
} clua_edge;

/* What becomes one launch, or several if its folds are cut into parts. */
typedef struct clua_group {
    clua_step step;
    clua_body *body, *after, *right;
    clua_fold folds[CLUA_MOST_FOLDS];
    int64_t part; /* as a folding's */
    bool closed;  /* nothing else may join */
    clua_edge *consumers, *producers;
    int seen;
    struct clua_group *older;
} clua_group;

typedef struct {
    clua_arena *arena;
    const clua_trace *trace;
    const clua_device_profile *profile;
    clua_site *sites;
    int *memories_seen;
    clua_group *newest;
    int walk;
    clua_plan *plan;
    int buffer_room;
    clua_step **last_step;
} clua_planner;

static inline const clua_node *clua_planner_node(const clua_planner *self, int entry) {
    return self->trace->entries[entry].node;
}

static inline bool clua_is_used_in(const clua_value *uses, const clua_body *body) {
    while (uses && uses->body != body) uses = uses->next_use;
    return uses != NULL;
}

/* Whether the group would be past that share of a kernel's limits, with so many more buffers and values. */
static inline bool clua_group_exceeds(const clua_group *group, double share, int buffers, int64_t values) {
    const clua_body *bodies[] = {group->body, group->after, group->right};
    for (size_t k = 0; k < CLUA_COUNT(bodies); k++)
        if (bodies[k]) buffers += bodies[k]->buffer_count, values += bodies[k]->value_count;
    return buffers > share * CLUA_MOST_BUFFERS || (double)values > share * CLUA_MOST_VALUES;
}

/* planner.c */

int clua_planner_add_buffer(clua_planner *self, clua_buffer buffer);
void clua_planner_add_step(clua_planner *self, const clua_step *step);

/* Of one item of each fold together. */
size_t clua_item_bytes(const clua_step *step);

/* survey.c */

void clua_survey(clua_planner *self);

/* Of computing one element from what is sure to be in memory. */
int64_t clua_survey_cost(clua_planner *self, int entry);

/* That computing it all would add to what the body reads, from memory or from what other bodies have asked
 * for. */
size_t clua_survey_bytes(clua_planner *self, int entry, const clua_body *body);

/* How many nodes are computed at the same positions as this one. */
int64_t clua_survey_length(clua_planner *self, int entry);

/* How a fold goes through its items: `order` gives the item at each position. */
typedef struct {
    clua_space space;
    clua_layout order;
} clua_arrangement;

/* `leading` is the layout of the items' largest input, in their shape. */
clua_arrangement clua_arrange(const clua_device_profile *profile, const clua_layout *leading, unsigned axes,
                              bool commutes);

/* The same for a fold's entry, whose order is fixed if it is short. */
clua_arrangement clua_arrange_fold(const clua_planner *self, int entry, const clua_layout *leading);

/* That layout for a fold's entry, and for any other in a shape of its own. */
clua_layout clua_survey_leading(const clua_planner *self, int entry);

/* The row-major offsets of a layout's elements, in the order of its memory. */
clua_layout clua_memory_order(const clua_layout *layout);

/* choose.c */

/* CLUA_APART_RESULT if the entry is not to be stored. */
clua_reason clua_choose_to_store(clua_planner *self, int entry);

/* Whether a short reduction gets a loop all the same. */
bool clua_choose_loop(const clua_planner *self, int entry);

/* Whether a join is stored by writing each piece to its place. */
bool clua_choose_pieces(clua_planner *self, int entry);

/* group.c */

void clua_place_map(clua_planner *self, int entry, clua_reason reason);
void clua_place_fold(clua_planner *self, int entry);
void clua_place_product(clua_planner *self, int entry);
void clua_place_effect(clua_planner *self, int entry);

/* expand.c */

/* The entry's value at an index, open until the entry is visited. */
clua_value *clua_use(clua_planner *self, int entry, clua_body *body, const clua_index *index);

void clua_expand(clua_planner *self, clua_value *use);

/* Makes an open value the finished result of the group's fold. */
void clua_expand_result(clua_planner *self, clua_value *value, int entry, int fold);

/* The shapes of kernels */

/* Sets the step's run. */
void clua_step_pack(const clua_planner *self, clua_step *step, int cpu_width, int64_t period);

/* Whether a row kernel can hold the step's space, with that many folds of which this is one. */
bool clua_row_fits(const clua_device_profile *profile, clua_space space, int fold_count,
                   const clua_fold *fold);

void clua_shape_map(clua_planner *self, clua_step step);
void clua_shape_loop(clua_planner *self, clua_step step);
void clua_shape_row(clua_planner *self, clua_step step);
void clua_shape_scan(clua_planner *self, clua_step step);
void clua_shape_product(clua_planner *self, clua_step step);

/* How many tiles compute each element of the use, if it is in a product's operand. Otherwise 0. */
int64_t clua_product_rereads(const clua_planner *self, const clua_value *use);

/* With a `part`, each part of that length gives a result. */
void clua_shape_reduce(clua_planner *self, clua_step step, int64_t part);

/* How a fold's length is shared out: in `parts` of `part` steps, each step `stacked` rows side by side. */
typedef struct {
    int64_t part, parts, stacked;
} clua_cut;

/* Each packs the step and cuts it so as to fill the device. */
clua_cut clua_cut_rows(const clua_planner *self, clua_step *step, int cpu_width);
clua_cut clua_cut_columns(const clua_planner *self, clua_step *step, bool may_stack);

/* How many parts of rows one item takes on a CPU. */
int64_t clua_cut_batch(const clua_device_profile *profile, clua_space space, clua_cut cut);

/* A skeleton that goes down columns, without its file. */
clua_skeleton clua_columns_skeleton(const clua_device_profile *profile, const clua_step *step, clua_cut cut);

/* Adds a pass of a packed step that leaves an item for each part, and gives the buffer of its first fold's.
 * Those of the others follow. */
int clua_leave_items(clua_planner *self, clua_step step, clua_cut cut, bool by_columns);

/* The step with such items in place of its body. */
clua_step clua_read_items(clua_planner *self, clua_step step, int first, const clua_arrangement *items);

#endif
