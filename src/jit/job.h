/* A job is a graph on its way into one kernel. A launcher (map, reduce, scan) takes it through these steps:
 *
 *     clua_job_begin     walks the graph and lists its operands
 *     clua_job_arrange   orders and merges the axes; elements now have flat positions from 0
 *     clua_job_pack      picks the length of a run, which is the elements that one call handles
 *     clua_job_launch    finds or builds the kernel around a skeleton, and launches it
 *
 * kernels/runs.cl says what a skeleton can rely on. */
#ifndef CLUA_JIT_JOB_H
#define CLUA_JIT_JOB_H

#include "base/integers.h"
#include "base/text.h"
#include "expr/graph.h"

enum { CLUA_MAX_OPERANDS = 112, CLUA_MAX_TARGETS = 48, CLUA_MAX_EXTRAS = 8 };

/* Memory that a job fills. */
typedef struct {
    clua_block *block;
    clua_dtype dtype;
    clua_layout layout;
    bool fresh; /* straight from the pool, so that no cache needs to keep it */
} clua_target;

/* Everything here is borrowed. With a fold there is one root, which gives its items. Without, each root goes
 * to its target. */
typedef struct {
    clua_shape shape;
    clua_node *const *roots;
    int root_count;
    const clua_snippet *fold;
    clua_node *sink; /* what a scan does with each result: a void call, or the value for its one target */
    const clua_target *targets;
} clua_work;

/* How an operand's elements follow each other in a run. */
typedef enum {
    CLUA_ACCESS_POINTER, /* a snippet finds them itself */
    CLUA_ACCESS_UNIFORM, /* one for all positions */
    CLUA_ACCESS_FLAT,    /* at their positions */
    CLUA_ACCESS_LOCATED, /* anywhere: each is located by itself */
    CLUA_ACCESS_UNIT,    /* side by side within a row */
    CLUA_ACCESS_SAME,    /* one for each row */
    CLUA_ACCESS_STRIDED, /* evenly spaced within a row */
} clua_access;

typedef struct {
    const clua_node *node; /* NULL for a target */
    clua_block *block;     /* NULL for an index */
    clua_dtype dtype;
    clua_layout layout;
    clua_access access;
    int strides; /* the first operand that has the same ones */
} clua_job_operand;

/* A node of the graph, with its arguments as earlier steps. */
typedef struct {
    const clua_node *node;
    int operand; /* for an input */
    const uint16_t *arguments;
} clua_step;

typedef struct {
    clua_context *context;
    clua_work work;
    bool cpu; /* the tuning */

    clua_step steps[CLUA_MAX_NODES];
    uint16_t links[CLUA_MAX_LINKS];
    int step_count, link_count;
    int sink_begin;                /* the steps from here on are the sink's */
    int results[CLUA_MAX_TARGETS]; /* the step of each root, then the sink's */
    clua_job_operand operands[CLUA_MAX_OPERANDS];
    int operand_count, target_begin; /* the targets come last */
    bool faults;

    clua_shape shape; /* merged */
    int64_t size;
    bool wide;          /* positions need 64 bits */
    int width;          /* of a run */
    bool index_aligned; /* flat indices begin their runs at multiples of the width */
} clua_job;

/* A file of kernels/ and how to launch it. Its kernel takes KERNEL_PARAMETERS, the blocks, then the numbers
 * as `long`. */
typedef struct {
    const char *file, *kernel;
    const char *helpers[2]; /* other files to put before it, or NULL */
    int group_size, unroll;
    const char *defines; /* static text for its other holes, or NULL */
    clua_block *blocks[CLUA_MAX_EXTRAS];
    int block_count;
    int64_t numbers[CLUA_MAX_EXTRAS];
    int number_count;
    int64_t groups;
    clua_text *listing; /* if not NULL, it receives the source and nothing is launched */
} clua_skeleton;

bool clua_job_begin(clua_job *job, clua_context *context, const clua_work *work, clua_error *error);

/* Before arranging: the operand with the most distinct bytes, whose order in memory is worth following. NULL
 * if no memory is read. */
const clua_layout *clua_job_largest_input(const clua_job *job);

/* Axis k becomes what axis `order[k]` was; NULL keeps the order. */
void clua_job_arrange(clua_job *job, const int *order);

/* On a CPU a run has up to `cpu_width` elements, more if they are small, and starts anywhere. On a GPU it is
 * one wide load where alignment allows, else one element; it starts a multiple of its width after a multiple
 * of `period`. */
void clua_job_pack(clua_job *job, int cpu_width, int64_t period);

bool clua_job_launch(const clua_job *job, const clua_skeleton *skeleton, clua_error *error);

/* The bytes in one element of that dtype, items included. */
size_t clua_job_element_size(const clua_job *job, clua_dtype dtype);

/* The most work-items, up to 256 and a power of two, that can each keep `bytes` in local memory. */
int clua_job_group_size(const clua_job *job, size_t bytes);

#endif
