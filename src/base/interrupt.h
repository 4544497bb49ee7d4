/* Lets long work on the host stop early. The core handles no signal itself: its caller says when. */
#ifndef CLUA_BASE_INTERRUPT_H
#define CLUA_BASE_INTERRUPT_H

#include "base/error.h"

typedef struct clua_interrupt {
    bool (*has_come)(const struct clua_interrupt *self);
} clua_interrupt;

/* For this thread, until it is called with NULL. */
void clua_interrupt_watch(const clua_interrupt *interrupt);

/* Fails if the work should stop. */
bool clua_interrupt_check(clua_error *error);

#endif
