/* The operands of an array function, and the nodes that they become. */
#ifndef CLUA_EXEC_OPERAND_H
#define CLUA_EXEC_OPERAND_H

#include "graph/array.h"

enum { CLUA_MAX_CALL_OPERANDS = 64 };

typedef enum {
    CLUA_OPERAND_ARRAY, /* broadcasts, and arrives an element at a time */
    CLUA_OPERAND_VALUE, /* to an operation its dtype means nothing: it takes the arrays' precision */
    CLUA_OPERAND_READ,  /* a pointer to the array's present values, contiguous */
    CLUA_OPERAND_WRITE, /* a pointer to a contiguous array */
} clua_operand_kind;

typedef struct {
    clua_operand_kind kind;
    const clua_array *array; /* NULL for a value */
    clua_scalar value;
    clua_dtype dtype;
} clua_operand;

/* What the operands of one call have in common. Starts as {0}. */
typedef struct {
    clua_context *context;
    clua_shape shape;
    bool urgent; /* one of them is shared with a host, so the call cannot wait */
} clua_common;

/* Refuses shapes that do not broadcast, and mixed contexts. */
bool clua_operands_join(const clua_operand *operands, int count, clua_common *common, clua_error *error);

/* Fills `nodes`, which the caller releases whether or not this succeeds. The operands that are written are
 * left NULL for `clua_operands_claim`, which has to come after every node that reads. */
bool clua_operands_read(const clua_operand *operands, int count, const clua_common *common, clua_node **nodes,
                        clua_error *error);
bool clua_operands_claim(const clua_operand *operands, int count, clua_node **nodes, clua_error *error);

#endif
