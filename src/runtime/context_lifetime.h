/* Putting a context together, and taking it apart after its last reference. */
#ifndef CLUA_RUNTIME_CONTEXT_LIFETIME_H
#define CLUA_RUNTIME_CONTEXT_LIFETIME_H

#include "runtime/context.h"

/* The caller owns one reference. */
clua_context *clua_context_create(cl_device_id device, const clua_settings *settings, clua_error *error);

/* The same around a host's in-order queue, which it retains and uses as the default. */
clua_context *clua_context_adopt(cl_command_queue queue, const clua_settings *settings, clua_error *error);

/* The last release waits for the device, and saves the binaries that were put off. NULL is ignored. */
void clua_context_release(clua_context *context);

#endif
