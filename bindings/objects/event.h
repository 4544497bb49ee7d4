/* Events in Lua. */
#ifndef CLUA_EVENT_H
#define CLUA_EVENT_H

#include "object.h"
#include "runtime/context.h"

/* Pushes an event that stands for no command yet, and returns the place for `clua_order.event`. */
cl_event *clua_push_event(lua_State *L, clua_context *context);

/* The same for a transfer that goes on using the host memory at `index`: the string that it sends, or the
 * userdata that it fills, which becomes the event's result. The event keeps that memory until the command
 * ends. */
cl_event *clua_push_transfer_event(lua_State *L, clua_context *context, int index);

void clua_await_event(lua_State *L, int index);

/* Replaces the event or list of events on the top of the stack by the memory that it returns. */
const cl_event *clua_check_wait_list(lua_State *L, const clua_context *context, cl_uint *count);

#endif
