/* Arithmetic on indices. An index counts a node's elements in row-major order; these functions find it a
 * place in another node's, and divide at run time only where the ranges of the variables leave no choice. */
#ifndef CLUA_SCHEDULE_INDEX_H
#define CLUA_SCHEDULE_INDEX_H

#include "schedule/body.h"

/* A body over that many positions, whose first index is the position itself. */
clua_body *clua_body_create(clua_arena *arena, int64_t size);

const clua_index *clua_index_constant(clua_body *body, int64_t offset);
const clua_index *clua_index_shift(clua_body *body, const clua_index *index, int64_t offset);

/* What a value gives, which is from 0 to below `extent`. */
const clua_index *clua_index_gathered(clua_body *body, clua_value *value, int64_t extent);

/* The offset that the layout gives the element with that index in its shape. */
const clua_index *clua_index_through(clua_body *body, const clua_index *index, const clua_layout *layout);

/* Where a window finds that element in its argument, and on which conditions. */
typedef struct {
    const clua_index *index; /* NULL if it is never inside */
    clua_variable *guards[CLUA_MAX_AXES];
    int guard_count;
} clua_view_into;
clua_view_into clua_index_into(clua_body *body, const clua_index *index, const clua_window *window);

/* From its least value to just past its greatest. */
clua_extent clua_index_extent(const clua_index *index);

/* Of its variables together. */
int64_t clua_index_weight(const clua_index *index);

/* Whether two differ at most in their offsets. */
bool clua_index_is_parallel(const clua_index *a, const clua_index *b);

#endif
