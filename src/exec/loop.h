/* An elementwise loop inside one kernel. */
#ifndef CLUA_EXEC_LOOP_H
#define CLUA_EXEC_LOOP_H

#include "graph/array.h"

enum { CLUA_MAX_LOOP_STATES = 20 };

/* A pending array like `first` that stands for state `number` in any turn. It never has values of its own. */
bool clua_loop_state(const clua_array *first, int number, clua_array *result, clua_error *error);

/* The firsts have one shape. Each next, and `active`, broadcasts to it, and is an expression in the states.
 */
typedef struct {
    const clua_array *firsts[CLUA_MAX_LOOP_STATES], *nexts[CLUA_MAX_LOOP_STATES], *active;
    int count;
    int32_t times;
} clua_loop;

/* Runs it now, and writes the last states to the results, which are fresh row-major arrays like the firsts.
 */
bool clua_loop_run(const clua_loop *loop, const clua_array *const *results, clua_error *error);

#endif
