/* A body is what a kernel does at one position: straight-line values, and the outputs that take them. Where
 * a value lies is an index, which is a sum of multiples of variables, and all variables derive from the
 * position. Views, rolls and joins leave no other trace. */
#ifndef CLUA_SCHEDULE_BODY_H
#define CLUA_SCHEDULE_BODY_H

#include "base/arena.h"
#include "graph/node.h"

typedef struct clua_index clua_index;
typedef struct clua_value clua_value;

typedef enum {
    CLUA_VARIABLE_POSITION,
    CLUA_VARIABLE_DIGIT,    /* base / divisor, modulo the extent if it wraps */
    CLUA_VARIABLE_SUM,      /* its operand */
    CLUA_VARIABLE_BORDER,   /* its operand, brought within the extent as the border says */
    CLUA_VARIABLE_GATHERED, /* a value */
} clua_variable_kind;

/* It lies from 0 to below its extent. */
typedef struct clua_variable {
    clua_variable_kind kind;
    int id;
    int64_t extent;
    struct clua_variable *base;
    int64_t divisor;
    bool wraps;
    const clua_index *operand;
    clua_border border;
    clua_value *value;
    int64_t weight; /* how many variables it is made of, counting each as often as it occurs */
    struct clua_variable *next;
} clua_variable;

enum { CLUA_MAX_TERMS = 16 };

typedef struct {
    clua_variable *variable;
    int64_t stride;
} clua_term_of_index;

/* A body holds each index once, so those that it has given out are equal only if their addresses are. */
struct clua_index {
    int64_t offset;
    int count;
    clua_term_of_index terms[CLUA_MAX_TERMS]; /* in the order of their variables */
    clua_index *next;
};

typedef enum {
    CLUA_VALUE_OPEN,  /* an entry of the trace at an index, not looked into yet */
    CLUA_VALUE_ALIAS, /* its argument */
    CLUA_VALUE_CONSTANT,
    CLUA_VALUE_POINTER,
    CLUA_VALUE_RESULT,   /* the item that a fold gives here, */
    CLUA_VALUE_PREVIOUS, /* and the one that a scan gave before */
    CLUA_VALUE_STATE,    /* of a loop, numbered by `fold` */
    CLUA_VALUE_LOAD,     /* the arguments of these three are the values that their variables gather */
    CLUA_VALUE_POSITION,
    CLUA_VALUE_INSIDE, /* whether a border variable's operand was within its extent */
    CLUA_VALUE_OP,
    CLUA_VALUE_CHOOSE, /* `where`, on a condition that follows the position */
    CLUA_VALUE_CALL,
} clua_value_kind;

struct clua_value {
    clua_value_kind kind;
    clua_dtype dtype;
    int id;
    struct clua_body *body;
    const clua_index *index;
    int entry, buffer, fold;
    bool is_written; /* through a pointer */
    clua_variable *variable;
    clua_op op;
    const clua_snippet *snippet; /* that is called, or whose items these are */
    const char *function;        /* of a fold */
    int arity;
    clua_value **arguments;
    clua_value *next;     /* in the body */
    clua_value *next_use; /* of the same entry */
};

/* Without an index, the value is wanted for its effect, or by the skeleton. */
typedef struct clua_output {
    clua_value *value;
    int buffer;
    const clua_index *index;
    struct clua_output *next;
} clua_output;

typedef struct clua_body {
    clua_arena *arena;
    struct clua_group *group;
    int64_t size;
    const clua_index *position;
    clua_variable *variables;
    clua_index *indexes;
    clua_value *values;
    clua_output *outputs;
    int variable_count, value_count;
    int buffer_count; /* with one for each entry that is still open */
    bool wide;        /* its indices need 64 bits */
} clua_body;

/* It has room for `arity` arguments. */
clua_value *clua_body_add(clua_body *body, clua_value_kind kind, clua_dtype dtype, int arity);

/* Gives an open value its meaning. */
void clua_value_define(clua_value *value, clua_value_kind kind, int arity);
void clua_value_alias(clua_value *value, clua_value *other);

/* A load, or an alias of an equal one. */
void clua_value_load(clua_value *value, int buffer, const clua_index *index);

/* The same for the kinds that read an index or a variable and no memory. */
void clua_value_locate(clua_value *value, clua_value_kind kind, const clua_index *index);

void clua_body_write(clua_body *body, clua_value *value, int buffer, const clua_index *index);

/* How many values compute something, and what they cost together. */
int clua_body_length(const clua_body *body);
int64_t clua_body_cost(const clua_body *body);

static inline clua_value *clua_value_resolve(clua_value *value) {
    while (value->kind == CLUA_VALUE_ALIAS) value = value->arguments[0];
    return value;
}

static inline clua_value *clua_value_argument(const clua_value *value, int k) {
    return clua_value_resolve(value->arguments[k]);
}

static inline size_t clua_value_size(const clua_value *value) {
    return value->dtype == CLUA_ITEM ? value->snippet->item_size : clua_dtypes[value->dtype].size;
}

#endif
