/* The scheduler: a pure function from a trace and a device's profile to a plan, which is a list of launches
 * and the buffers between them. It allocates no device memory and launches nothing. */
#ifndef CLUA_SCHEDULE_PLAN_H
#define CLUA_SCHEDULE_PLAN_H

#include "graph/trace.h"
#include "runtime/device_profile.h"
#include "schedule/access.h"

enum { CLUA_NONE = -1 };

/* Why a launch is not part of a later one. */
typedef enum {
    CLUA_APART_RESULT,
    CLUA_APART_WRITE,
    CLUA_APART_REDUCTION,
    CLUA_APART_SCAN,
    CLUA_APART_PRODUCT,
    CLUA_APART_OPERAND,
    CLUA_APART_PARTS,
    CLUA_APART_REPEATED,
    CLUA_APART_BROADCAST,
    CLUA_APART_POPULAR,
    CLUA_APART_PIECES,
    CLUA_APART_SIZE,
} clua_reason;

typedef enum {
    CLUA_STEP_MAP,
    CLUA_STEP_REDUCE, /* its second body takes each result */
    CLUA_STEP_ROW,    /* the same, and its first body uses what its folds give for the row */
    CLUA_STEP_SCAN,   /* its second body takes the running fold at each position */
    CLUA_STEP_LOOP, /* its first body gives the states, and its second whether they go on, then the next ones
                     */
    CLUA_STEP_PRODUCT, /* its first body and `right` give the operands, and its second takes each sum */
    CLUA_STEP_KERNEL,  /* a skeleton of src/ops/ takes the items */
} clua_step_kind;

typedef struct {
    const clua_snippet *snippet;
    clua_value *items;
    bool scans, exclusive;
} clua_fold;

/* Folds see their elements as slabs of rows of columns, and fold down the rows. With one column the folded
 * elements are neighbours. */
typedef struct {
    int64_t slabs, length, columns;
} clua_space;

/* How kernels/skeletons/product.cl shares out a product. */
typedef struct {
    int rows, columns, depth; /* of a group's tile */
    int patch_rows, patch_columns;
    int right_stages; /* how many slabs of the right operand local memory holds */
    int planes;       /* of 16-bit numbers that the matrix units get for each element, or 0 */
    int runs[3];      /* the widths for the left operand, the right and the result */
} clua_tiling;

enum { CLUA_MAX_EXTRAS = 2 };

/* One launch. */
typedef struct clua_step {
    clua_step_kind kind;
    clua_reason reason;
    const clua_body *body, *after, *right;
    const clua_fold *folds; /* in a row kernel, each may use those after it */
    int fold_count;
    clua_space space;
    clua_product product;
    bool folds_parts; /* its items are the few that another pass left, so a short build counts for most */

    clua_skeleton skeleton;
    clua_run run;
    clua_tiling tiling;
    int team;                    /* in a row kernel: the work-items that share a row, */
    int64_t row_slots;           /* and how many of its elements each can keep */
    int extras[CLUA_MAX_EXTRAS]; /* buffers that the skeleton takes for itself */
    int extra_count;
    bool clears_extra;
    struct clua_step *next;
} clua_step;

/* The first of a plan's buffers are the trace's memories, in their order. The plan makes the others. */
typedef struct {
    clua_dtype dtype;
    const clua_snippet *fold; /* whose items it holds, if it does */
    size_t bytes;
    int entry; /* whose value it holds, or CLUA_NONE */
    int root;  /* that it is the result of, or CLUA_NONE */
} clua_buffer;

typedef struct {
    clua_step *steps;
    clua_buffer *buffers;
    int step_count, buffer_count, memory_count;
    int *stored; /* for each entry, the buffer that holds it, or CLUA_NONE */
} clua_plan;

/* Each root gets a buffer, unless it is there for its effect. Of equal ones only the first's is written. The
 * plan lives in the arena, and borrows from the trace's nodes. */
const clua_plan *clua_plan_make(clua_arena *arena, const clua_trace *trace,
                                const clua_device_profile *profile);

/* The most work-items, up to 256 and a power of two, that can each keep `bytes` in local memory. */
int clua_group_size(const clua_device_profile *profile, size_t bytes);

/* The length of the parts that a product's depth is best cut into: enough of them to fill the device, and
 * none so long that its sum loses accuracy. */
int64_t clua_product_part(const clua_device_profile *profile, clua_dtype dtype, const clua_product *product);

bool clua_step_commutes(const clua_step *step);

/* The least that the step reads and writes. */
uint64_t clua_step_traffic(const clua_step *step);

/* Appends a line for the step: what it fuses, the bytes that it moves, and why it stands apart. */
void clua_step_describe(const clua_step *step, clua_text *text);

#endif
