/* Snippets and their operands, as lua/clua/core.lua describes them. */
#ifndef CLUA_SNIPPET_H
#define CLUA_SNIPPET_H

#include "exec/call.h"
#include "function.h"

/* It borrows from the stack. */
clua_operand clua_check_operand(lua_State *L, int index);

/* A call together with its operands, which borrow from the stack. */
typedef struct {
    clua_call call;
    clua_context *context;
    clua_operand operands[CLUA_MAX_CALL_OPERANDS];
} clua_checked_call;

/* The snippet at `snippet`, with the values from `first` to `last` as operands. `context` is that of an array
 * among them, or NULL. */
void clua_check_call(lua_State *L, int snippet, int first, int last, clua_checked_call *checked);

#endif
