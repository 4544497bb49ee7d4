/* How variables and indices change along a run, which is the neighbouring positions that one call handles.
 * A GPU's run begins at a multiple of its width. A CPU's is taken in pieces, each as long as its variables
 * keep their pace. */
#ifndef CLUA_SCHEDULE_ACCESS_H
#define CLUA_SCHEDULE_ACCESS_H

#include "schedule/body.h"

typedef struct {
    bool cpu;
    int width;
} clua_run;

typedef enum {
    CLUA_PACE_STILL,
    CLUA_PACE_STEPPING, /* by one */
    CLUA_PACE_ERRATIC,
} clua_pace;

clua_pace clua_variable_pace(const clua_variable *variable, clua_run run);

typedef enum {
    CLUA_ACCESS_UNIFORM,
    CLUA_ACCESS_ALIGNED, /* side by side from a multiple of the width, on a GPU */
    CLUA_ACCESS_ADJACENT,
    CLUA_ACCESS_STRIDED,
    CLUA_ACCESS_SCATTERED,
} clua_access;

clua_access clua_index_access(const clua_index *index, clua_run run);

/* Whether a GPU moves a run of elements of that size at that index as whole words. */
bool clua_index_moves_words(const clua_index *index, size_t element_size, clua_run run);

/* The width of the runs of one or two bodies. On a CPU it is up to `cpu_width`, more if the elements are
 * small. On a GPU it is one wide load where that pays, else 1, and it divides `period`. `item_bytes` is what
 * the skeleton keeps for each element. */
typedef struct {
    const clua_body *bodies[2];
    bool cpu, is_cpu;
    int cpu_width;
    int64_t period;
    size_t item_bytes;
} clua_run_wish;
clua_run clua_run_choose(const clua_run_wish *wish);

#endif
