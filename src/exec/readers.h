/* Keeping the values that pending work was given, when the memory that it reads is about to be written. Lua's
 * dead temporaries look alive, so nearly every write meets such readers, and none is ever run for it. */
#ifndef CLUA_EXEC_READERS_H
#define CLUA_EXEC_READERS_H

#include "graph/array.h"

enum { CLUA_MOST_VIEW_COPIES = 8 };

/* What a write to a view would disturb. A reader is *in step* if it reads that very view, and the value that
 * is written needs each of its elements at most for the element that replaces it. */
typedef struct {
    clua_node *in_step;                       /* one of those, or NULL */
    bool outlives;                            /* one of those is held by more than that value */
    clua_node *others[CLUA_MOST_VIEW_COPIES]; /* one for each view */
    int other_count;
    bool is_crowded; /* one copy of the block is better than copies of their views */
} clua_disturbance;

/* `target` is the view as a node, or NULL along with `value` if no reader can be in step. */
clua_disturbance clua_readers_survey(const clua_array *view, const clua_node *target, clua_node *value);

/* Whether the value reads the block other than in step with that view of it. */
bool clua_readers_are_shifted(const clua_array *view, const clua_block *block, clua_node *value);

/* Gives those that are not in step a copy. If it is crowded that is all of them, and `in_step` becomes NULL.
 */
bool clua_readers_protect(const clua_array *view, clua_disturbance *disturbed, clua_error *error);

/* Makes the reader, and every other of the same view, read a block that holds those elements in a row. */
void clua_readers_redirect(clua_node *reader, clua_block *copy);

#endif
