/* A function's device work, recorded once and replayed. While it is recorded, each storage that it uses holds
 * a placeholder, so the ordinary code for evaluating and writing runs as ever, and changes nothing real. */
#ifndef CLUA_EXEC_RECORDING_H
#define CLUA_EXEC_RECORDING_H

#include "graph/array.h"
#include "runtime/task.h"

typedef enum {
    CLUA_PORT_ARGUMENT,
    CLUA_PORT_CAPTURED,
    CLUA_PORT_CONSTANT, /* uploaded by the function, which gets it afresh each time */
    CLUA_PORT_RESULT,
} clua_port_kind;

/* A storage through which values enter or leave. */
typedef struct {
    clua_port_kind kind;
    clua_storage *storage; /* retained; after the recording, only one that is captured or constant */
    clua_block *real;      /* what such a one held before, until then */
    size_t size;
    int first, last; /* the placeholders that it held when the function began and ended */
    bool is_changed; /* by the function, in place or not */
} clua_port;

/* A view of a port, as one result. */
typedef struct {
    int port;
    clua_array view; /* with no storage */
} clua_outcome;

/* The arguments' ports come first. Starts as `clua_recording_begin` gives it. */
typedef struct {
    clua_recorder recorder; /* first, so that a context's leads here */
    clua_text port_list, outcome_list;
    int port_count, argument_count, outcome_count;
    bool is_finished;

    int *homes; /* for each placeholder, the one whose block it uses in a replay, or -1 if it needs none */
    clua_block **blocks; /* by placeholder, during a replay */
} clua_recording;

static inline clua_port *clua_recording_ports(const clua_recording *recording) {
    return (clua_port *)(void *)recording->port_list.data;
}

static inline const clua_outcome *clua_recording_outcomes(const clua_recording *recording) {
    return (const clua_outcome *)(void *)recording->outcome_list.data;
}

/* The caller then gives its recorder to each context, and takes it back before `clua_recording_stop`. */
clua_recording clua_recording_begin(void);

/* Adds an argument, and gives the row-major array that stands for it. */
bool clua_recording_take(clua_recording *self, const clua_array *argument, clua_array *proxy,
                         clua_error *error);

/* Makes an evaluated storage from before the recording a part of it. */
bool clua_recording_capture(clua_storage *storage, clua_error *error);

/* Adds the results, which are evaluated. */
bool clua_recording_give(clua_recording *self, const clua_array *const *results, int count,
                         clua_error *error);

/* Captured storages show what they held before the recording, until this is called again. */
void clua_recording_exchange(clua_recording *self);

/* Gives captured storages back what they held. It can run twice. */
void clua_recording_stop(clua_recording *self);

void clua_recording_free(clua_recording *self);

/* replay.c */

/* Whether the function's writes would go astray, since that argument shares memory with another, or with a
 * captured array, and the recording took them to be apart; or a result would be a view of the argument's
 * copy. */
bool clua_recording_misjudges(const clua_recording *self, const clua_array *const *arguments, int argument);

/* The arguments have the shapes and dtypes that were recorded. */
bool clua_recording_replay(clua_recording *self, const clua_array *const *arguments,
                           clua_array *const *results, clua_error *error);

/* lifetimes.c */

/* Records the computing of the results, drops the tasks that nothing needs, and sets `homes`. */
bool clua_recording_finish(clua_recording *self, const clua_array *const *results, int count,
                           clua_error *error);

#endif
