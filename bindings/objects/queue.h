/* Queues in Lua, and the options that say where and when a command runs. */
#ifndef CLUA_QUEUE_H
#define CLUA_QUEUE_H

#include "object.h"
#include "runtime/command.h"

/* The options `queue` and `wait_for` (an event, or a list of them), which must be of `context`. The result
 * has no `event` yet. It may push a value that holds the list, which has to stay until the command is
 * enqueued. */
clua_order clua_option_order(lua_State *L, int options, clua_context *context);

#endif
